//! From ZEN's syntax tree to a checked `Term`.

use std::{
    rc::Rc,
    sync::{Arc, LazyLock},
};

use bumpalo::Bump;
use indexmap::IndexMap;
use jiff::tz::TimeZone;
use quick_cache::sync::Cache;
use serde_json::Value;
use zen_expression::parser::Node;

use super::{
    Expression, Name, Operation, Site, Term, Type,
    evaluate::operand_name,
    moment::Moment,
    parse::{as_range, parse},
    pattern::Pattern,
    types::Member,
};
use crate::{document::suggestion, form, limits, lookup::Declared};

/// Keeps the walks over the tree within a thread's stack. Stored flows meet it too, so never lower it.
const DEPTH: usize = 100;

/// What an expression is compiled against.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub form: &'a IndexMap<String, Member>,
    /// Other variables may be read too, as any value.
    pub variables: &'a IndexMap<String, Type>,
    pub tables: &'a IndexMap<String, Declared>,
    pub site: Site<'a>,
    /// Whether its flow has yet to be published. Any refusal that is added to this module must depend on this, or a
    /// stored flow would no longer load.
    pub is_draft: bool,
}

pub struct Compiled {
    pub expression: Expression,
    pub ty: Type,
    /// Paths that can be absent, and that it reads with no test or default.
    pub unguarded: Vec<String>,
    pub terms: usize,
    pub patterns: Vec<Pattern>,
}

#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    pub help: Option<String>,
}

pub(super) fn mistake(message: impl Into<String>) -> Mistake {
    Mistake { message: message.into(), help: None }
}

impl Mistake {
    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: suggestion(written, known), ..self }
    }
}

pub(super) struct Typed {
    pub term: Term,
    pub ty: Type,
}

pub(super) type Checked = Result<Typed, Mistake>;

/// The item of an enclosing `map`, `filter` or the like.
pub(super) struct Loop {
    pub alias: Option<String>,
    pub ty: Type,
    pub path: String,
}

pub(super) struct Compiler<'a> {
    pub scope: Scope<'a>,
    pub loops: Vec<Loop>,
    pub patterns: Vec<Pattern>,
    terms: usize,
    depth: usize,
    pub reads: Vec<Name>,
    pub optional: Vec<String>,
    guarded: Vec<String>,
}

impl Scope<'_> {
    pub fn compile(self, source: &str) -> Result<Compiled, Mistake> {
        let length = source.chars().count();
        if self.is_draft && length > limits::EXPRESSION_CHARS {
            return Err(mistake(format!("it has {length} characters; the limit is {}", limits::EXPRESSION_CHARS)));
        }
        let arena = Bump::new();
        let root = parse(source, &arena)?;
        let mut compiler = Compiler {
            scope: self,
            loops: vec![],
            patterns: vec![],
            terms: 0,
            depth: 0,
            reads: vec![],
            optional: vec![],
            guarded: vec![],
        };
        let Typed { term, ty } = compiler.term(root)?;
        let Compiler { reads, mut optional, guarded, terms, patterns, .. } = compiler;
        optional.retain(|path| !guarded.contains(path));
        optional.sort();
        optional.dedup();
        let expression = Expression { source: source.to_owned(), term, reads, guarded };
        Ok(Compiled { expression, ty, unguarded: optional, terms, patterns })
    }
}

impl Compiler<'_> {
    pub fn term(&mut self, node: &Node<'_>) -> Checked {
        self.terms += 1;
        self.depth += 1;
        if self.depth > DEPTH {
            return Err(mistake(format!("it is nested deeper than the limit of {DEPTH} levels"))
                .help("`x in [1, 2, 3]` can replace a chain of `or`"));
        }
        let typed = self.unnested(node);
        self.depth -= 1;
        typed
    }

    fn unnested(&mut self, node: &Node<'_>) -> Checked {
        match node {
            Node::Null => Ok(literal(Value::Null, Type::Any)),
            Node::Bool(value) => Ok(literal(*value, Type::Boolean)),
            Node::Number(value) => Ok(literal(form::number(*value), Type::Number)),
            Node::String(text) => Ok(literal(*text, Type::TEXT)),
            Node::TemplateString(parts) => self.template(parts),
            Node::Array(_) if as_range(node).is_some() => Err(mistake("a range can only follow `in`")),
            Node::Array(items) => self.list(items),
            Node::Object(entries) => self.object(entries),
            Node::Parenthesized(inner) => self.term(inner),
            Node::Pointer => self.item(self.loops.len().checked_sub(1), "#"),
            Node::Identifier(name) => self.item(self.alias(name), name),
            Node::Member { node, property } => self.member(node, property),
            Node::Conditional { condition, on_true, on_false } => self.conditional(condition, on_true, on_false),
            Node::Unary { node, operator } => self.unary(*operator, node),
            Node::Binary { left, operator, right } => self.binary(left, *operator, right),
            Node::FunctionCall { kind, arguments } => self.function(kind, arguments),
            Node::MethodCall { kind, this, arguments } => self.method(kind, this, arguments),

            Node::Slice { .. } => {
                Err(mistake("slices are not supported").help("use `startsWith`, `split` or `filter`"))
            }
            Node::Assignments { .. } => {
                Err(mistake("`=` assigns, which an expression cannot do").help("compare with `==`"))
            }
            Node::Root | Node::Interval { .. } | Node::Closure { .. } | Node::Error { .. } => {
                Err(mistake("it has a part that is not supported"))
            }
        }
    }

    pub fn expect(&mut self, node: &Node<'_>, ty: &Type, user: &str) -> Result<Term, Mistake> {
        self.term(node)?.into_type(ty, user)
    }

    fn alias(&self, name: &str) -> Option<usize> {
        self.loops.iter().rposition(|each| each.alias.as_deref() == Some(name))
    }

    fn item(&self, depth: Option<usize>, name: &str) -> Checked {
        let Some(depth) = depth else { return Err(self.unknown_name(name)) };
        let Loop { ty, path, .. } = &self.loops[depth];
        stored(Term::Item { depth, path: path.clone() }, ty.clone())
    }

    fn member(&mut self, of: &Node<'_>, key: &Node<'_>) -> Checked {
        if let (Node::Identifier(root), Node::String(key)) = (of, key)
            && let (None, Ok(root)) = (self.alias(root), root.parse())
        {
            return self.read(root, key);
        }
        if let Node::Member { node: Node::Member { node: Node::Identifier("tables"), property }, property: row } = of
            && let (None, Node::String(table)) = (self.alias("tables"), property)
        {
            return self.cell(table, row, key);
        }
        let (of, key) = (self.term(of)?, self.term(key)?);
        let base = of.term.path().unwrap_or("(…)");
        let name = key.text();
        let path = name.map_or_else(|| format!("{base}[]"), |name| format!("{base}.{name}"));
        let ty = match (&of.ty, name) {
            (Type::Record(members), Some(name)) => {
                let known = members.keys().map(String::as_str);
                let member =
                    members.get(name).ok_or_else(|| mistake(format!("`{path}` is not known")).suggest(name, known))?;
                self.optional.extend(member.optional.then(|| path.clone()));
                member.ty.clone()
            }
            (Type::Record(members), None) if key.ty.fits(&Type::TEXT) => {
                common(members.values().map(|member| &member.ty))
            }
            (Type::List(item), None) if key.ty.fits(&Type::Number) => (**item).clone(),
            (Type::Any, _) => Type::Any,
            (Type::List(_), Some(name)) => {
                return Err(mistake(format!("`{base}` is a list, so it has no `{name}`"))
                    .help(format!("use `len({base})` or `map({base}, #.{name})`")));
            }
            (ty, _) => return Err(mistake(format!("`{base}` is {ty}, so there is no `{path}`"))),
        };
        stored(Term::Member { of: of.term.into(), key: key.term.into(), path }, ty)
    }

    /// Lets a path, and those that lead to it, be absent.
    pub fn guard(&mut self, term: &Term) {
        self.guarded.extend(term.path().map(str::to_owned));
        if let Term::Member { of, .. } | Term::Date { of, .. } = term {
            self.guard(of);
        }
    }

    fn template(&mut self, parts: &[&Node<'_>]) -> Checked {
        let mut operands = vec![Term::Literal("".into())];
        for part in parts {
            operands.push(self.term(part)?.scalar("a template")?.term);
        }
        let program: String = (0..operands.len()).map(|index| format!("${{{}}}", operand_name(index))).collect();
        Ok(Typed { term: apply("a template", &format!("`{program}`"), operands)?, ty: Type::TEXT })
    }

    fn list(&mut self, items: &[&Node<'_>]) -> Checked {
        let items = items.iter().map(|item| self.term(item)).collect::<Result<Vec<_>, _>>()?;
        let ty = Type::list(common(items.iter().map(|item| &item.ty)));
        Ok(Typed { term: Term::List(items.into_iter().map(|item| item.term).collect()), ty })
    }

    fn object(&mut self, entries: &[(&Node<'_>, &Node<'_>)]) -> Checked {
        let (mut terms, mut members) = (Vec::new(), IndexMap::new());
        for (key, value) in entries {
            let Node::String(key) = key else { return Err(mistake("an object's keys must be fixed")) };
            if key.starts_with(form::RESERVED_KEYS) {
                return Err(mistake(format!("`{key}` cannot be a key")));
            }
            let Typed { term, ty } = self.term(value)?;
            terms.push(((*key).to_owned(), term));
            members.insert((*key).to_owned(), Member::built(ty));
        }
        Ok(Typed { term: Term::Object(terms), ty: Type::Record(Rc::new(members)) })
    }
}

impl Typed {
    pub fn text(&self) -> Option<&str> {
        self.term.text()
    }

    /// Its term, for a `user` that needs this type. Text passes for a date.
    pub fn into_type(self, ty: &Type, user: &str) -> Result<Term, Mistake> {
        let as_text = if *ty == Type::Date { Type::TEXT } else { Type::list(Type::TEXT) };
        if ty.holds_dates() && !self.ty.holds_dates() && self.ty.fits(&as_text) {
            return dated(self.term, None);
        }
        if self.ty.fits(ty) { Ok(self.term) } else { Err(self.unfit(ty, user)) }
    }

    pub fn unfit(&self, ty: &Type, user: &str) -> Mistake {
        let subject = self.term.path().map_or_else(|| "it was given".to_owned(), |path| format!("`{path}` is"));
        mistake(format!("{user} needs {ty} here, but {subject} {}", self.ty))
    }

    /// ZEN calls any two lists or objects unequal.
    pub fn scalar(self, user: &str) -> Checked {
        if let Type::List(_) | Type::Record(_) = self.ty {
            return Err(mistake(format!("{user} cannot take {}", self.ty)).help("use `len`, `in`, `some` or `all`"));
        }
        Ok(self)
    }
}

fn literal(value: impl Into<Value>, ty: Type) -> Typed {
    Typed { term: Term::Literal(value.into()), ty }
}

/// Something that is read from JSON, where dates are text.
pub(super) fn stored(term: Term, ty: Type) -> Checked {
    Ok(Typed { term: if ty.holds_dates() { dated(term, None)? } else { term }, ty })
}

pub(super) fn dated(term: Term, zone: Option<TimeZone>) -> Result<Term, Mistake> {
    if let Term::Literal(Value::String(text)) = &term
        && Moment::parse(text, &TimeZone::UTC).is_none()
    {
        return Err(
            mistake(format!("'{text}' is not a date")).help("write it as '2027-01-31' or '2027-01-31T09:00:00Z'")
        );
    }
    Ok(Term::Date { of: term.into(), zone })
}

/// The type that all of these have.
pub(super) fn common<'a>(mut types: impl Iterator<Item = &'a Type>) -> Type {
    types.next().and_then(|first| types.try_fold(first.clone(), |all, ty| all.or(ty))).unwrap_or(Type::Any)
}

pub(super) fn apply(name: &str, program: &str, operands: Vec<Term>) -> Result<Term, Mistake> {
    // A flow may have 50,000 additions, and one program serves them all.
    static OPERATIONS: LazyLock<Cache<String, Arc<Operation>>> = LazyLock::new(|| Cache::new(256));
    let compile =
        || zen_expression::compile_expression(program).map(|program| Operation { name: name.into(), program }.into());
    let operation = OPERATIONS.get_or_insert_with(&format!("{name} {program}"), compile);
    Ok(Term::Apply { operation: operation.map_err(|error| mistake(error.to_string()))?, operands })
}
