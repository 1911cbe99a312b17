//! Whether a row's person is active. A word that is not listed here is an error, never a guess: an active person can
//! approve payments.

use super::titles::{Field, key, lists};
use crate::{document::Problem, sheet::cell::Cell};

// Words as `key` writes them. Okta's `recovery`, `passwordexpired` and `lockedout` pass when a password is reset.
const ACTIVE: &str = "active enabled employed activated recovery passwordreset passwordexpired lockedout \
                      在职 启用 已启用 正式 试用 试用期 待离职 正常 已激活 未禁用";
const GONE: &str = "inactive disabled terminated left suspended archived deactivated deprovisioned deleted resigned \
                    retired frozen blocked 离职 已离职 停用 已停用 禁用 已禁用 暂停 已暂停 冻结 已冻结 已退出 退出企业 退休";
/// Nobody has taken up the account, so whoever first does has not been shown to be its person.
const NOT_YET: &str = "staged provisioned pendinguseraction notactivated notjoined 未激活 未加入 待入职";
const YES: &str = "true yes y t on 是";
const NO: &str = "false no n f off 否";
/// `ACCOUNTDISABLE`, among the flags of `userAccountControl`.
const DISABLED_FLAG: u32 = 2;

/// Parts of titles that speak of a person's standing.
const HINTS: &str = "status accountstate terminat leaving leaver exitdate suspend disabled blocked 状态 离职 禁用 停用";
const UNRELATED: &str = "marital 婚姻";

/// What a cell says, in a column of one of [`Field::STATUSES`].
pub fn is_active(cell: Cell<'_>, field: Field, title: &str) -> Result<Option<bool>, Problem> {
    let Some(text) = cell.filled()? else { return Ok(None) };
    let unclear =
        |help: String| cell.place.problem(format!("`{text:.60}` does not say whether the person is active")).help(help);
    if field == Field::AccountControl {
        let flags: u32 = text.parse().map_err(|_| unclear("Active Directory writes a number, such as 512".into()))?;
        return Ok(Some(flags & DISABLED_FLAG == 0));
    }
    // Only what joins words is dropped. `Active?` and `-1` are not `active` and `1`.
    let word = text.to_lowercase();
    let word = if word.starts_with(char::is_alphabetic) { word.replace([' ', '_', '-'], "") } else { word };
    let is_yes = match word.as_str() {
        word if lists(ACTIVE, word) => return Ok(Some(true)),
        word if lists(GONE, word) || lists(NOT_YET, word) => return Ok(Some(false)),
        "0" | "1" if field == Field::Status => {
            return Err(unclear(format!(
                "pass `--column 'active={title}'` if 1 means active, or `--column 'inactive={title}'` if 0 does"
            )));
        }
        word if word == "1" || lists(YES, word) => true,
        word if word == "0" || lists(NO, word) => false,
        _ => return Err(unclear(format!("write `active` or `inactive`, or pass `--column 'ignore={title}'`"))),
    };
    Ok(Some(if field == Field::Inactive { !is_yes } else { is_yes }))
}

/// Whether a column that we do not know looks like a status, by its title or its cells.
pub fn seems_to_be<'a>(title: &str, mut cells: impl Iterator<Item = Cell<'a>>) -> bool {
    let title = key(title);
    let mentions = |parts: &str| parts.split(' ').any(|part| title.contains(part));
    (mentions(HINTS) && !mentions(UNRELATED)) || cells.any(|cell| lists(GONE, &cell.text.to_lowercase()))
}
