//! Hands any serialisable value to JavaScript in one call.
//!
//! Setting an object's fields from Rust costs a call for each, and JSON costs printing and parsing
//! each number. Either would be felt on a push. So a value is written to a flat tape of numbers,
//! which `pkg/tape.js` reads in place. Each value is a [`Tag`], followed by what that tag says.

use std::cell::RefCell;
use std::fmt::Error;

use serde::ser::{Impossible, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};
use wasm_bindgen::prelude::*;

/// `pkg/tape.js` has the same list.
enum Tag {
    Null,
    False,
    True,
    /// Then the number.
    Number,
    /// Then a length, and that many UTF-16 code units.
    Text,
    /// Then a text that will come again: a field's name or a variant's. The reader numbers them.
    NewName,
    /// Then the number of such a text.
    Name,
    /// Then values, up to `End`.
    Array,
    /// Then names and values by turns, up to `End`.
    Object,
    End,
}

#[wasm_bindgen]
extern "C" {
    /// Builds the value that a tape holds.
    pub type TapeReader;

    #[wasm_bindgen(method)]
    fn read(this: &TapeReader, tape: &[f64]) -> JsValue;
}

#[derive(Default)]
struct Tape {
    numbers: Vec<f64>,
    /// The names that the reader knows, in its order.
    names: Vec<&'static str>,
}

thread_local! {
    static CROSSING: RefCell<Option<(Tape, TapeReader)>> = const { RefCell::new(None) };
}

/// Sets the reader. `pkg/loader.js` does so before anything else.
#[wasm_bindgen(js_name = useTapeReader)]
pub fn use_tape_reader(reader: TapeReader) {
    CROSSING.set(Some((Tape::default(), reader)));
}

/// The plain JavaScript value that `JSON.parse` would make of the value's JSON.
pub fn to_js(value: &impl Serialize) -> JsValue {
    CROSSING.with_borrow_mut(|crossing| {
        let (tape, reader) = crossing.as_mut().expect("the engine sets the reader as it starts");
        tape.numbers.clear();
        value.serialize(&mut *tape).expect("public values hold only what a tape can");
        reader.read(&tape.numbers)
    })
}

impl Tape {
    fn tag(&mut self, tag: Tag) -> Result<(), Error> {
        self.numbers.push(f64::from(tag as u8));
        Ok(())
    }

    fn text(&mut self, tag: Tag, text: &str) -> Result<(), Error> {
        self.tag(tag)?;
        self.numbers.push(text.encode_utf16().count() as f64);
        self.numbers.extend(text.encode_utf16().map(f64::from));
        Ok(())
    }

    fn name(&mut self, name: &'static str) -> Result<(), Error> {
        let Some(index) = self.names.iter().position(|&known| std::ptr::eq(known, name)) else {
            self.names.push(name);
            return self.text(Tag::NewName, name);
        };
        self.tag(Tag::Name)?;
        self.numbers.push(index as f64);
        Ok(())
    }
}

macro_rules! numbers {
    ($($method:ident($type:ty)),*) => {
        $(fn $method(self, number: $type) -> Result<(), Error> {
            self.serialize_f64(number as f64)
        })*
    };
}

macro_rules! unsupported {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {
        $(fn $method(self, $(_: $argument),*) -> Result<$output, Error> {
            Err(Error)
        })*
    };
}

type Name = &'static str;
type Never = Impossible<(), Error>;

impl Serializer for &mut Tape {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStructVariant = Never;

    fn serialize_bool(self, value: bool) -> Result<(), Error> {
        self.tag(if value { Tag::True } else { Tag::False })
    }

    fn serialize_f64(self, number: f64) -> Result<(), Error> {
        self.numbers.extend_from_slice(&[f64::from(Tag::Number as u8), number]);
        Ok(())
    }

    numbers!(serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));
    numbers!(serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));
    numbers!(serialize_f32(f32));

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.text(Tag::Text, text)
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.tag(Tag::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<(), Error> {
        self.name(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        self.tag(Tag::Array)?;
        Ok(self)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, Error> {
        self.tag(Tag::Object)?;
        Ok(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        _: &T,
    ) -> Result<(), Error> {
        Err(Error)
    }

    unsupported! {
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(Name) -> ();
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_map(Option<usize>) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }
}

impl SerializeSeq for &mut Tape {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(&mut **self)
    }

    fn end(self) -> Result<(), Error> {
        self.tag(Tag::End)
    }
}

impl SerializeStruct for &mut Tape {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: Name,
        value: &T,
    ) -> Result<(), Error> {
        self.name(name)?;
        value.serialize(&mut **self)
    }

    fn end(self) -> Result<(), Error> {
        self.tag(Tag::End)
    }
}
