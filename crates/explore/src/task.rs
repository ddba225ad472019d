//! Long work that a component waits for.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Date;
use turnlight_ui::Shared;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// Drawing the progress after every slice would take a fifth of the time.
const PROGRESS_MS: f64 = 200.0;

/// Hears how many items are done, and says whether the work is still wanted.
pub type CarryOn = Rc<dyn Fn(usize) -> bool>;

pub enum Task<T> {
    Running { done: usize },
    Done(Shared<T>),
}

impl<T> Task<T> {
    pub fn result(&self) -> Option<Shared<T>> {
        match self {
            Self::Running { .. } => None,
            Self::Done(result) => Some(result.clone()),
        }
    }
}

/// Runs `work`, and starts again whenever `input` changes. It never gives another input's result.
#[hook]
pub fn use_task<I, T, F>(input: I, work: fn(I, CarryOn) -> F) -> Task<T>
where
    I: Clone + PartialEq + 'static,
    T: 'static,
    F: Future<Output = Option<T>> + 'static,
{
    let latest = use_state(|| None::<(I, Task<T>)>);
    let setter = latest.setter();
    use_effect_with(input.clone(), move |input| {
        let is_wanted = Rc::new(Cell::new(true));
        let tell = {
            let (input, is_wanted) = (input.clone(), is_wanted.clone());
            move |task| {
                if is_wanted.get() {
                    setter.set(Some((input.clone(), task)));
                }
            }
        };
        let carry_on = {
            let (tell, is_wanted, told_ms) =
                (tell.clone(), is_wanted.clone(), Cell::new(Date::now()));
            move |done| {
                if done > 0 && Date::now() - told_ms.get() >= PROGRESS_MS {
                    told_ms.set(Date::now());
                    tell(Task::Running { done });
                }
                is_wanted.get()
            }
        };
        let running = work(input.clone(), Rc::new(carry_on));
        spawn_local(async move {
            if let Some(result) = running.await {
                tell(Task::Done(Shared::new(result)));
            }
        });
        move || is_wanted.set(false)
    });
    match latest.as_ref().filter(|(of, _)| *of == input) {
        Some((_, Task::Done(result))) => Task::Done(result.clone()),
        Some(&(_, Task::Running { done })) => Task::Running { done },
        None => Task::Running { done: 0 },
    }
}
