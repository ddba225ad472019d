use std::rc::Rc;
use std::sync::Arc;

use turnlight_model::Model;
use yew::prelude::*;

use crate::{FileButton, Picked};

/// Which model the page runs.
#[derive(Debug, PartialEq)]
pub struct Models {
    /// The running model, unless the bundled one failed to load and none has been opened since.
    pub current: Option<Arc<Model>>,
    /// The file that it came from, unless it is the bundled one.
    pub file: Option<String>,
    /// Why the last model did not load.
    pub error: Option<String>,
}

/// A change of model.
#[derive(Debug)]
pub enum ModelAction {
    /// Runs the model in a file, or says why not.
    Open(Picked),
    /// Goes back to the bundled model.
    UseBundled,
    /// Clears the error.
    Dismiss,
}

impl Models {
    /// Loads the bundled model.
    pub fn bundled() -> Self {
        let model = Model::bundled();
        let error = model.as_ref().err().map(|error| format!("The model did not load: {error}."));
        Self { current: model.ok(), file: None, error }
    }
}

impl Reducible for Models {
    type Action = ModelAction;

    fn reduce(self: Rc<Self>, action: ModelAction) -> Rc<Self> {
        let unchanged =
            |error| Self { current: self.current.clone(), file: self.file.clone(), error };
        Rc::new(match action {
            ModelAction::UseBundled => Self::bundled(),
            ModelAction::Dismiss => unchanged(None),
            ModelAction::Open(Err(error)) => unchanged(Some(error)),
            ModelAction::Open(Ok(file)) => match Model::from_bytes(&file.bytes) {
                Ok(model) => {
                    Self { current: Some(model.into()), file: Some(file.name), error: None }
                }
                Err(error) => {
                    let kept =
                        self.current.as_ref().map(|_| " The previous model is still running.");
                    unchanged(Some(format!("{}: {error}.{}", file.name, kept.unwrap_or_default())))
                }
            },
        })
    }
}

#[hook]
pub(crate) fn use_models() -> UseReducerHandle<Models> {
    use_context().expect("the shell provides the models to every view")
}

/// The model that the page runs. It may be a document model, and the user may change it.
#[hook]
pub fn use_model() -> Arc<Model> {
    use_models().current.clone().expect("the shell shows views only while it has a model")
}

/// Names the running model, and offers to open another.
#[component]
pub fn ModelMenu() -> Html {
    let models = use_models();
    let action = {
        let models = models.dispatcher();
        Callback::from(move |action| models.dispatch(action))
    };
    html! {
        <div class="tl-toolbar tl-model tl-small tl-push">
            if let Some(info) = models.current.as_deref().map(Model::info) {
                <span class="tl-muted" title={format!("{}, preset {}, checksum {}", info.name, info.preset, info.id)}>
                    { "Model: " }<bdi>{ models.file.as_ref().unwrap_or(&info.name) }</bdi>
                </span>
            }
            <FileButton label="Open model…" class="tl-link" onfile={action.reform(ModelAction::Open)} />
            if models.file.is_some() {
                <button type="button" class="tl-link" onclick={action.reform(|_| ModelAction::UseBundled)}>
                    { "Use the bundled model" }
                </button>
            }
        </div>
    }
}
