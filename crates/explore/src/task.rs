//! Long work that a component waits for.

use std::cell::Cell;
use std::rc::Rc;

use turnlight_ui::Shared;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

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
            move |task| is_wanted.get().then(|| setter.set(Some((input.clone(), task)))).is_some()
        };
        let tell_progress = tell.clone();
        let running =
            work(input.clone(), Rc::new(move |done| tell_progress(Task::Running { done })));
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
