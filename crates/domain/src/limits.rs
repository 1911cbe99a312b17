//! The sizes past which input is refused. Together they keep every event under Kafka's default message size.

const KIB: usize = 1024;

pub const COMMAND_BYTES: usize = 256 * KIB;
/// Also the limit of an instance's variables.
pub const FORM_BYTES: usize = 128 * KIB;
pub const FORM_DEPTH: usize = 16;
pub const COMMENT_BYTES: usize = 8 * KIB;
pub const TITLE_BYTES: usize = KIB;
pub const FILE_NAME_BYTES: usize = 255;
pub const ATTACHMENT_BYTES: usize = 25 * KIB * KIB;
/// On one comment.
pub const ATTACHMENTS: usize = 20;
/// The fields in a flow's `summary`.
pub const SUMMARY_FIELDS: usize = 6;
pub const ID_BYTES: usize = 128;
pub const FLOW_FILE_BYTES: usize = KIB * KIB;
pub const DIRECTORY_FILE_BYTES: usize = 64 * KIB * KIB;
/// What the rows of one import may count for: see `directory/room.rs`.
pub const IMPORT_WEIGHT: usize = 128 * KIB * KIB;
/// In all the tables of one import, empty or not.
pub const IMPORT_CELLS: usize = 10_000_000;
/// The roles, and pairs of a role and a department, that one import may add.
pub const IMPORT_POSTS: usize = 100_000;
pub const FLOW_STEPS: usize = 500;
pub const FLOW_BRANCHES: usize = 1_000;
pub const FLOW_DEPTH: usize = 16;
/// The fragments that one flow includes, and that one tenant has.
pub const FLOW_FRAGMENTS: usize = 20;
pub const TENANT_FRAGMENTS: usize = 200;
/// A fragment's file, and what that comes to once its aliases are written out.
pub const FRAGMENT_BYTES: usize = 64 * KIB;
pub const FRAGMENT_WEIGHT: usize = 256 * KIB;
/// The names, values and operators of all its expressions.
pub const FLOW_TERMS: usize = 100_000;
pub const EXPRESSION_CHARS: usize = 2_000;
/// Also the limit of a pool's candidates, and of the people that one step copies.
pub const SEATS: usize = 1_000;
/// Of one step that has `per`.
pub const GROUPS: usize = 1_000;
pub const TASKS: usize = 10_000;
/// As [`Instance::size`](crate::instance::Instance::size) counts.
pub const INSTANCE_BYTES: usize = 2 * KIB * KIB;
/// The [budget](crate::budget) of one command.
pub const WORK: usize = 8_000_000;
/// The values in one field's `one_of`.
pub const CHOICES: usize = 1_000;
/// The fields that one form, or one table, declares.
pub const FIELDS: usize = 1_000;
/// The fields of type `request` in one form.
pub const NAMED_REQUESTS: usize = 10;
pub const CHECKS: usize = 100;
/// The lookup tables that one flow reads.
pub const FLOW_TABLES: usize = 100;
pub const TABLE_FILE_BYTES: usize = 16 * KIB * KIB;
pub const TABLE_ROWS: usize = 100_000;
/// In one lookup table, empty or not.
pub const TABLE_CELLS: usize = 2_000_000;
/// The lookup tables of one tenant, and what their latest versions take together in each process.
pub const TENANT_TABLES: usize = 200;
pub const TENANT_TABLE_BYTES: usize = 128 * KIB * KIB;
/// The regular expressions in one flow, and what they take together once compiled.
pub const PATTERNS: usize = 100;
pub const PATTERN_BYTES: usize = 8 * KIB * KIB;
/// The variables that one flow's steps set, and those that they read.
pub const VARIABLES: usize = 1_000;
