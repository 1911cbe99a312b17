//! What one cell of a table says.

use strum::VariantNames;

use crate::{
    directory::Permission,
    document::{Place, Problem, id},
};

const NOTHING: [&str; 9] = ["", "-", "—", "NULL", "null", "N/A", "n/a", "\\N", "无"];
const FAILED_FORMULAS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];

/// Text is all that CSV has. A workbook knows more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    /// Its text has a decimal point, whatever the column's other cells have.
    Number,
    /// A formula that failed, or was never worked out.
    NoResult,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub place: Place,
    pub text: &'a str,
    pub kind: Kind,
}

impl<'a> Cell<'a> {
    pub fn new(place: Place, raw: &'a str, kind: Kind) -> Self {
        let text = raw.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'));
        // Exports write ="007" so that Excel keeps the zeros, and the reader leaves quotes that follow a space.
        let inner = text.strip_prefix('=').unwrap_or(text).strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        Self { place, text: inner.filter(|inner| !inner.contains('"')).map_or(text, str::trim), kind }
    }

    pub fn is_filled(self) -> bool {
        !NOTHING.contains(&self.text)
    }

    pub fn filled(self) -> Result<Option<&'a str>, Problem> {
        if self.kind == Kind::NoResult || FAILED_FORMULAS.contains(&self.text) {
            return Err(self.place.problem(format!("`{:.60}` is a formula that failed", self.text)));
        }
        // Active Directory's `csvde` writes any value with a letter outside ASCII like this.
        let hexadecimal = self.text.strip_prefix("X'").and_then(|text| text.strip_suffix('\''));
        if hexadecimal.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            return Err(self.place.problem("the value is written in hexadecimal").help("export it with `csvde -u`"));
        }
        Ok(self.is_filled().then_some(self.text))
    }

    pub fn words(self) -> Result<Option<String>, Problem> {
        Ok(self.filled()?.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")))
    }

    pub fn id<T: From<&'a str>>(self) -> Result<Option<T>, Problem> {
        self.reference()?.map(|text| id(self.place, text).map(T::from)).transpose()
    }

    /// An ID, or what stands for one and may be longer: a distinguished name, or a department's path.
    pub fn reference<T: From<&'a str>>(self) -> Result<Option<T>, Problem> {
        let Some(text) = self.filled()? else { return Ok(None) };
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        if text
            .split_once("E+")
            .is_some_and(|(front, power)| is_digits(&front.replace(['.', ','], "")) && is_digits(power))
        {
            let help = "format the column as text, and fill it in again";
            return Err(self.place.problem(format!("a spreadsheet has rounded an ID to `{text:.60}`")).help(help));
        }
        if text.contains(char::is_control) {
            return Err(self.place.problem(format!("`{:.60}` cannot be a name", text.escape_debug().to_string())));
        }
        // '007 is the other way to keep the zeros.
        let text = text.strip_prefix('\'').filter(|rest| is_digits(rest)).unwrap_or(text);
        Ok(Some(text.into()))
    }

    fn items(self) -> Result<impl Iterator<Item = &'a str>, Problem> {
        let items = self.filled()?.unwrap_or_default().split([',', ';', '|', '\n', '，', '；', '、']);
        Ok(items
            .map(|item| item.trim_matches([' ', '[', ']', '{', '}', '"', '\'']).trim())
            .filter(|item| !item.is_empty()))
    }

    pub fn ids<T: From<&'a str>>(self) -> Result<Vec<T>, Problem> {
        self.items()?.map(|item| id(self.place, item).map(T::from)).collect()
    }

    pub fn permissions(self) -> Result<Vec<Permission>, Problem> {
        let unknown = |item: &str| {
            self.place
                .problem(format!("`{item:.60}` is not a permission"))
                .suggest(item, Permission::VARIANTS.iter().copied())
        };
        self.items()?.flat_map(str::split_whitespace).map(|item| item.parse().map_err(|_| unknown(item))).collect()
    }
}

/// A Chinese keyboard can type `１２` for `12`, which would be another ID, or no number.
pub fn half_width(letter: char) -> char {
    let is_wide = matches!(letter, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '．' | '－' | '＠' | '＿' | '／');
    if is_wide { char::from((u32::from(letter) - u32::from('！')) as u8 + b'!') } else { letter }
}
