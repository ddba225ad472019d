//! What the customer wants and what went wrong, with each quotation a link to its turn.

use turnlight_analysis::sheet::{Finding, Quote, Sheet};
use turnlight_analysis::{Language, Phrase};
use turnlight_chat::Reason;
use yew::prelude::*;

/// A sheet's brief. `onjump` hears the turn that the reader wants to see.
pub fn brief(sheet: &Sheet, language: Language, onjump: &Callback<usize>) -> Html {
    let brief = &sheet.brief;
    if brief.wants.is_empty() {
        return html! {};
    }
    let link = |quote: &Quote, before: Html| {
        let turn = quote.turn;
        html! {
            <button type="button" class="tl-quote" onclick={onjump.reform(move |_| turn)}>
                <span class="tl-hidden">{ language.say(Phrase::JumpToTurn) }{ " " }</span>
                <b>{ turn }</b>{ " " }
                <span>{ before }<q dir="auto">{ &quote.text }</q></span>
            </button>
        }
    };
    let finding = |finding: &Finding| {
        let class = classes!(
            "tl-finding",
            finding.rule.is_some().then_some("tl-of-rule"),
            finding.reasons.contains(&Reason::Urgent).then_some("tl-urgent"),
        );
        let label = html! { <><strong>{ finding.label(language) }</strong>{ " " }</> };
        let failed = html! { <><em>{ finding.reply_label(language) }</em>{ " " }</> };
        html! {
            <div {class}>
                { link(&finding.quote, label) }
                if let Some(reply) = &finding.reply {
                    <div class="tl-failed">{ link(reply, failed) }</div>
                }
            </div>
        }
    };
    html! {
        <div class="tl-brief">
            <div class="tl-wants">
                <h2>{ language.say(brief.wants_heading()) }</h2>
                { for brief.wants.iter().map(|quote| link(quote, html! {})) }
            </div>
            if !brief.findings.is_empty() {
                <div class="tl-went-wrong">
                    <h2>{ language.say(Phrase::WentWrong) }</h2>
                    { for brief.findings.iter().map(finding) }
                </div>
            }
        </div>
    }
}

/// The key turns, each a link.
pub fn key_turn_links(sheet: &Sheet, language: Language, onjump: &Callback<usize>) -> Html {
    html! {
        if !sheet.key_turns.is_empty() {
            <div class="tl-key-turns">
                { language.say(Phrase::ReadFirst) }
                for &turn in &sheet.key_turns {
                    <button type="button" class="tl-key-turn" onclick={onjump.reform(move |_| turn)}
                        aria-label={language.fill(Phrase::GoToTurn, &[&turn])}>{ turn }</button>
                }
            </div>
        }
    }
}
