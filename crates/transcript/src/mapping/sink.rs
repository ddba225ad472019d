use super::choose::{Chooser, Setting};
use super::field::{Field, Item};
use super::layout::Layout;
use super::sample::Sample;
use crate::draft::Drafts;
use crate::{Doubt, Options, Problem, ReadError, Survey};

/// No chat within the limits is much longer, so several show in this many records.
pub(super) const SAMPLE_RECORDS: usize = 2_500;
/// How many values show whether a field holds JSON as text, or a list holds messages.
pub(super) const GLIMPSE: usize = 20;

/// What records are read with, and into.
pub(crate) struct Sink<'a> {
    pub(crate) drafts: &'a mut Drafts,
    pub(crate) options: &'a Options,
    pub(crate) survey: &'a mut Survey,
    /// The faults of records that belong to no conversation.
    pub(crate) strays: Vec<ReadError>,
}

impl Sink<'_> {
    /// Chooses a layout. The user is shown the first, or the first that is in doubt.
    pub(super) fn choose(
        &mut self,
        fields: &[Field],
        items: &[Item<'_>],
        setting: Setting,
    ) -> Result<Layout, Problem> {
        let mut chooser = Chooser::new(Sample { fields, items }, setting, self.options);
        let layout = chooser.layout();
        let is_first = self.survey.fields.is_empty();
        // A field that only some conversations lack is no slip of the user's.
        chooser.doubts.retain(|doubt| is_first || !matches!(doubt, Doubt::NoSuchField(..)));
        if is_first || (!chooser.doubts.is_empty() && self.survey.doubts.is_empty()) {
            self.survey.fields = Sample { fields, items }.survey();
            self.survey.columns = layout.as_ref().map(Layout::columns).unwrap_or_default();
        }
        chooser.doubts.into_iter().for_each(|doubt| self.survey.doubt(doubt));
        layout
    }

    /// Reads a record into the conversation at `place`, which any fault of its own refuses.
    pub(super) fn read(
        &mut self,
        layout: &Layout,
        item: Item<'_>,
        place: usize,
        fault: Option<Problem>,
    ) -> Result<(), ReadError> {
        let line = self.drafts.line;
        let read = fault
            .map_or_else(|| layout.read(item, self.drafts, place, self.options, self.survey), Err);
        match read {
            Err(Problem::TooLarge) => return Err(Problem::TooLarge.at(line)),
            Err(problem) => drop(self.drafts.list[place].fault.get_or_insert(problem.at(line))),
            Ok(()) => {}
        }
        Ok(())
    }
}
