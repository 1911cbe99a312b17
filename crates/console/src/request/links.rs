//! What a request's page says of its revocation or amendment, or of the request that it revokes or amends.

use huiqian_api::{InstanceView, Linked};
use maud::{Markup, html};

use crate::{
    fields,
    files::Files,
    session::Visitor,
    widgets::{Tone, notice},
};

pub fn notices(v: &Visitor, view: &InstanceView) -> Markup {
    let heading = &view.heading;
    html! {
        @if let Some(successor) = &heading.successor {
            @let (tone, text) = if heading.mark.is_some() { (Tone::Warning, "ended-by") } else { (Tone::Active, "awaits") };
            (notice(tone, html! { strong { (v.term(text, &successor.kind)) } (other(v, view, successor)) }))
        }
        @if let Some(original) = &heading.original {
            (notice(Tone::Warning, html! {
                strong { (v.term("asks-for", &original.kind)) }
                (other(v, view, original))
                @for edit in &view.differences {
                    @let field = view.fields.iter().find(|field| field.name == edit.field);
                    @let label = field.map_or(&edit.field, |field| &field.label);
                    (fields::change(Files::of(v, &heading.id), label, field, Some(&edit.from), Some(&edit.to)))
                }
            }))
        }
    }
}

fn other(v: &Visitor, view: &InstanceView, linked: &Linked) -> Markup {
    html! { @if let Some(named) = view.named_request(&linked.id) { p { (fields::named_request(v, named)) } } }
}
