use std::ops::Deref;
use std::rc::Rc;

use turnlight_chat::Chat;
use yew::prelude::*;

/// A value that equals only its own clones, so comparing it is free however large it is.
#[derive(Debug, Default)]
pub struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    /// A value unlike any other.
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// One of the page's views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// One chat, scored as it is typed.
    #[default]
    Live,
    /// A file of many chats.
    Explore,
    /// Rating studies.
    Studio,
}

impl View {
    /// Every view, in the order of the page's tabs.
    pub const ALL: [Self; 3] = [Self::Live, Self::Explore, Self::Studio];

    /// Its tab's text.
    pub fn title(self) -> &'static str {
        match self {
            Self::Live => "Live",
            Self::Explore => "Explore",
            Self::Studio => "Studio",
        }
    }
}

/// Which view shows, and what the views have handed to each other.
///
/// A hidden view keeps its state but is out of the document. If it listens to the whole
/// document, it must check [`Self::view`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Navigation {
    /// The visible view.
    pub view: View,
    /// The chat last handed to Live. Each handing is a new value, for an effect to depend on.
    pub chat: Option<Shared<Chat>>,
    /// The chats last handed to Studio, likewise.
    pub selection: Option<Shared<Vec<Chat>>>,
}

/// A move between views.
#[derive(Debug)]
pub enum Go {
    /// Shows a view as it was left.
    To(View),
    /// Opens a chat in Live.
    OpenChat(Chat),
    /// Hands chats to Studio, to make a study from.
    MakeStudy(Vec<Chat>),
}

impl Reducible for Navigation {
    type Action = Go;

    fn reduce(self: Rc<Self>, action: Go) -> Rc<Self> {
        let same = Self::clone(&self);
        Rc::new(match action {
            Go::To(view) => Self { view, ..same },
            Go::OpenChat(chat) => Self { view: View::Live, chat: Some(Shared::new(chat)), ..same },
            Go::MakeStudy(chats) => {
                Self { view: View::Studio, selection: Some(Shared::new(chats)), ..same }
            }
        })
    }
}

/// The page's navigation: read its fields, or `dispatch` a [`Go`].
#[hook]
pub fn use_navigation() -> UseReducerHandle<Navigation> {
    use_context().expect("the shell provides navigation to every view")
}
