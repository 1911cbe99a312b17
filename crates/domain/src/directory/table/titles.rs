//! What the titles of columns mean: those that exports are known to have, and those that an admin maps by hand.

use std::{collections::BTreeSet, str::FromStr};

use crate::document::suggestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Table {
    People,
    Departments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Id,
    Name,
    FirstName,
    LastName,
    Email,
    Locale,
    Manager,
    Department,
    Calendar,
    TimeZone,
    Roles,
    Permissions,
    /// Yes means active.
    Active,
    /// Yes means inactive.
    Inactive,
    /// A word. Systems disagree on what a digit here means.
    Status,
    /// Active Directory's flags.
    AccountControl,
    /// Active Directory's kind of entry. Groups and computers have logins too.
    ObjectClass,
    AwayTo,
    AwayFrom,
    AwayUntil,
    /// Not stored, but other rows may name the person by it.
    Alias,
    Head,
    Parent,
}

impl Field {
    pub const STATUSES: [Self; 4] = [Self::Active, Self::Inactive, Self::Status, Self::AccountControl];
}

/// A field's titles, as [`key`] writes them. Of two lists for one field the earlier wins, because an export that has
/// both "Manager ID" and "Manager" has a name in the second. A new list of IDs goes last, or a file that has been
/// imported for years would get other IDs.
type Titles = &'static [(Field, &'static str)];

const PEOPLE: Titles = &[
    (
        Field::Id,
        "id employeeid employeeno employeenumber empid empno staffid staffno staffnumber personid workerid \
         工号 员工工号 员工号 员工编号 员工id 人员编号",
    ),
    (Field::Id, "userid 用户id"),
    (Field::Id, "username login account 账号 帐号 用户名"),
    (Field::Id, "user"),
    (Field::Id, "objectid 员工userid"),
    (Field::Id, "samaccountname 登录名称 登录名 登录账号 用户账号"),
    (Field::Id, "userprincipalname upn"),
    // Google's short export has no other ID.
    (Field::Id, "emailaddressrequired primaryemail"),
    (Field::Name, "fullname displayname employeename 姓名 员工姓名"),
    (Field::Name, "name 名字"),
    (Field::Name, "user 用户名称"),
    (Field::FirstName, "firstname givenname"),
    (Field::LastName, "lastname surname familyname sn"),
    (Field::Email, "workemail 工作邮箱"),
    (Field::Email, "businessemail companyemail 企业邮箱 公司邮箱"),
    (Field::Email, "email mail emailaddress 邮箱 电子邮箱 电子邮件 邮件"),
    (Field::Email, "primaryemail 用户邮箱"),
    (Field::Locale, "locale"),
    (Field::Locale, "language preferredlanguage 语言"),
    (
        Field::Manager,
        "managerid managerno managernumber manageremployeeid supervisorid linemanagerid reportstoid \
         上级工号 直属上级工号 直接上级工号 主管工号 直属主管工号 经理工号 上级id 直属上级id",
    ),
    (Field::Manager, "manageruserid directmanagerid directmanageruserid 直属主管userid 直属上级用户id"),
    (
        Field::Manager,
        "manageremail managersemail managermail manageremailaddress managerupn manageruserprincipalname \
         supervisoremail linemanageremail 上级邮箱 直属上级邮箱 主管邮箱",
    ),
    (
        Field::Manager,
        "manager supervisor linemanager directmanager reportsto 上级 直属上级 直接上级 主管 直属主管 直属领导 经理",
    ),
    (Field::Department, DEPARTMENT_ID),
    (Field::Department, "primarydepartment maindepartment 主部门"),
    (Field::Department, "department dept 部门 所属部门 所在部门"),
    (Field::Roles, "roles role 角色"),
    (Field::Permissions, "permissions permission 权限"),
    (Field::Active, "active isactive enabled accountenabled 在职 是否在职 启用 是否启用"),
    (
        Field::Inactive,
        "inactive disabled isdisabled accountdisabled suspended archived terminated blockcredential blocksignin \
         禁用 是否禁用 禁用状态 停用 是否停用 离职 是否离职",
    ),
    (
        Field::Status,
        "status employeestatus employmentstatus accountstatus userstatus workerstatus newstatus \
         状态 在职状态 员工状态 人员状态 用户状态 账号状态 帐号状态 激活状态",
    ),
    (Field::AccountControl, "useraccountcontrol"),
    (Field::ObjectClass, "objectclass"),
    (Field::AwayTo, "awayto standin 代理人"),
    (Field::AwayFrom, "awayfrom 代理开始 代理开始日期"),
    (Field::AwayUntil, "awayuntil 代理结束 代理结束日期"),
    (Field::Alias, "distinguishedname dn phonenumber 联系手机 手机号"),
    (Field::Calendar, CALENDAR),
    (Field::TimeZone, TIME_ZONE),
];

const CALENDAR: &str = "calendar workcalendar holidaycalendar 日历 工作日历";
const TIME_ZONE: &str = "timezone 时区";
const DEPARTMENT_ID: &str =
    "departmentid departmentcode departmentno deptid deptcode deptno 部门id 部门编号 部门编码 部门代码";

const DEPARTMENTS: Titles = &[
    (Field::Id, DEPARTMENT_ID),
    (Field::Id, "id"),
    (Field::Name, "departmentname deptname 部门名称"),
    (Field::Name, "name 名称"),
    (Field::Head, "headid departmentheadid 负责人工号 部门负责人工号 负责人id"),
    (Field::Head, "heademail departmentheademail 负责人邮箱"),
    (Field::Head, "head departmenthead headofdepartment 负责人 部门负责人"),
    (Field::Parent, "parentid parentcode parentdepartmentid parentdepartmentcode 上级部门id 上级部门编号 上级部门编码"),
    (Field::Parent, "parent parentdepartment 上级部门 父部门"),
    (Field::Calendar, CALENDAR),
    (Field::TimeZone, TIME_ZONE),
];

/// Text without its letter case, spaces or punctuation.
pub fn key(text: &str) -> String {
    text.chars().take(128).filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a word is one of some that have spaces between them.
pub fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// A title in the two forms by which it is looked up.
pub struct Title {
    pub whole: String,
    /// Without what Okta puts in front, or a remark in brackets unless that says whose value it is.
    pub bare: String,
}

impl Title {
    pub fn new(text: &str) -> Self {
        let name = text.strip_prefix("user.").or(text.strip_prefix("profile.")).unwrap_or(text);
        let mut parts = name.split(['(', '（', '[', '【']).map(key).filter(|part| !part.is_empty());
        let name = parts.next().unwrap_or_default();
        // "Email (Manager)" is not the person's own address.
        let whose = parts.next().filter(|remark| names_another(remark) && !names_another(&name));
        Self { whole: key(text), bare: whose.unwrap_or_default() + &name }
    }
}

/// Whether a title is that of a column which holds another person or a department.
fn names_another(title: &str) -> bool {
    let is_another =
        |field| matches!(field, Field::Manager | Field::AwayTo | Field::Department | Field::Head | Field::Parent);
    let mut titles = PEOPLE.iter().chain(DEPARTMENTS).filter(|(field, _)| is_another(*field));
    titles.any(|(_, titles)| lists(titles, title))
}

/// The attribute that a title such as `attributes.level` names.
pub fn attribute(title: &str) -> Option<String> {
    let (prefix, name) = title.split_once(['.', ':', '：'])?;
    let name = name.trim();
    // `ATTRIBUTES.LEVEL` and `Attributes.Level` are a style of titles, but `Attributes.costCentre` is meant.
    let is_styled =
        prefix.starts_with('A') && (name == name.to_uppercase() || !name.chars().skip(1).any(char::is_uppercase));
    let name = if is_styled { name.to_lowercase() } else { name.to_owned() };
    matches!(key(prefix).as_str(), "attributes" | "attribute" | "属性").then_some(name)
}

impl Table {
    fn titles(self) -> Titles {
        match self {
            Self::People => PEOPLE,
            Self::Departments => DEPARTMENTS,
        }
    }

    /// The fields that a title can name, each with its rank among that field's titles. The lowest is the best.
    pub fn meanings(self, title: &Title) -> impl Iterator<Item = (Field, usize)> {
        let has_it = |titles| lists(titles, &title.whole) || lists(titles, &title.bare);
        self.titles()
            .iter()
            .zip(1..)
            .filter(move |((_, titles), _)| has_it(titles))
            .map(|((field, _), at)| (*field, at))
    }

    pub fn field(self, title: &Title) -> Option<Field> {
        self.meanings(title).next().map(|(field, _)| field)
    }

    /// The fields that have a title one slip away from this one.
    pub fn near(self, title: &Title) -> impl Iterator<Item = Field> {
        let is_slip =
            |known: &str| known.is_ascii() && known.len() > 4 && strsim::osa_distance(known, &title.bare) == 1;
        self.titles().iter().filter(move |(_, titles)| titles.split(' ').any(is_slip)).map(|(field, _)| *field)
    }
}

/// An admin's word on what a column holds, written `FIELD=TITLE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub(super) target: Target,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Field(Table, Field),
    Attribute(String),
    Ignore,
}

impl Target {
    /// Each target that has a fixed name.
    fn named() -> Vec<(String, Self)> {
        let is_ours =
            |field: &Field| !matches!(field, Field::Status | Field::AccountControl | Field::ObjectClass | Field::Alias);
        let mut named = vec![("ignore".to_owned(), Self::Ignore)];
        for (table, prefix) in [(Table::People, ""), (Table::Departments, "departments.")] {
            let fields: BTreeSet<_> = table.titles().iter().map(|(field, _)| *field).filter(is_ours).collect();
            named.extend(fields.into_iter().map(|field| (format!("{prefix}{field}"), Self::Field(table, field))));
        }
        named
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if let Some(attribute) = name.strip_prefix("attributes.") {
            return Ok(Self::Attribute(attribute.to_owned()));
        }
        let named = Self::named();
        named.iter().find(|(known, _)| known == name).map(|(_, target)| target.clone()).ok_or_else(|| {
            let known = named.iter().map(|(known, _)| known.as_str()).chain(["attributes.NAME"]);
            format!("`{name:.60}` is not a field; {}", suggestion(name, known).unwrap_or_default())
        })
    }
}

impl FromStr for Mapping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(_, title)| !key(title).is_empty());
        let (target, title) = parts.ok_or_else(|| format!("`{text:.60}` is not FIELD=TITLE, such as `id=Badge`"))?;
        Ok(Self { target: target.trim().parse()?, title: title.trim().to_owned() })
    }
}

impl Mapping {
    pub(super) fn is_for(&self, title: &Title) -> bool {
        key(&self.title) == title.whole
    }
}
