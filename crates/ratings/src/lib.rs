//! Rating studies: what raters see, what they answer, and what their answers add up to.
//!
//! A [`Sampler`] turns scored chats into a [`Study`]. Each rater works through it in their own
//! [`order`] and fills a [`Sheet`], which exports as CSV. [`Ratings`] merges any number of such
//! files into [`Results`]. A [`Correction`] is one reviewer's verdict on a chat.
//! Nothing here knows of a model, a browser, a clock or a file system.

mod agreement;
mod causes;
mod cell;
mod correction;
mod id;
mod merge;
mod method;
mod name;
mod order;
mod results;
mod row;
mod sampler;
mod sheet;
mod stored;
mod study;
mod table;

pub use agreement::interval_alpha;
pub use causes::{MajorityCauses, is_causes_file, majority_causes};
pub use cell::{guard_id, guard_prose};
pub use correction::{Correction, Judgement};
pub use merge::{MergeError, Ratings};
pub use method::Method;
pub use name::is_same_name;
pub use order::{Item, Task, order};
pub use results::{Difference, Dispute, MethodResult, Part, RaterCount, Results};
pub use row::{MAX_RATING, Row, Value};
pub use sampler::{Design, SampleError, Sampler, Selection};
pub use sheet::{Answer, Edit, Sheet};
pub use stored::LoadError;
pub use study::{FilterCount, ModelIdentity, Study, StudyChat, UncheckedStudy, masking_notice};
pub use table::{TableError, is_merged_file, read_rows, write_merged, write_rows};
