//! IndexedDB, as futures. It knows of stores with text keys, and nothing of what they hold.

use js_sys::{Array, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DomException, Event, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction,
};

/// One of the site's databases.
#[derive(Clone, Copy, Debug)]
pub struct Database {
    /// Its name in the browser.
    pub name: &'static str,
    /// The version of its list of stores. Each record carries the version of its own format.
    pub version: u32,
    /// Its stores.
    pub stores: &'static [&'static str],
}

#[wasm_bindgen]
extern "C" {
    /// web-sys offers a transaction's options only among its unstable APIs.
    type WithOptions;

    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &WithOptions,
        stores: &Array,
        mode: &str,
        options: &Object,
    ) -> Result<IdbTransaction, JsValue>;
}

/// Why storage failed, as a sentence for the user.
#[derive(Clone, Debug, PartialEq)]
pub struct StorageError(pub String);

impl From<JsValue> for StorageError {
    fn from(error: JsValue) -> Self {
        let name = error.dyn_ref::<DomException>().map(DomException::name);
        Self(match name.as_deref() {
            Some("QuotaExceededError") => "This browser's storage is full.".into(),
            Some("VersionError") => "This browser's storage belongs to a newer Turnlight.".into(),
            Some(name) => format!("This browser refused to use its storage ({name})."),
            None => "This browser refused to use its storage.".into(),
        })
    }
}

/// One transaction over all of a database's stores. Other tabs wait for it, and it happens wholly or not at all.
///
/// Each has its own connection, so that none goes stale or holds up another tab's upgrade.
pub struct Transaction {
    inner: IdbTransaction,
    ended: JsFuture,
}

impl Database {
    /// Begins a transaction, and creates the database if there is none.
    pub async fn begin(self) -> Result<Transaction, StorageError> {
        let database = connect(self).await?;
        let options = Object::new();
        // By default a browser reports success before the data has reached the disk.
        Reflect::set(&options, &"durability".into(), &"strict".into())?;
        let stores = Array::from_iter(self.stores.iter().map(|&store| JsValue::from(store)));
        let inner =
            database.unchecked_ref::<WithOptions>().transaction(&stores, "readwrite", &options);
        // The connection closes once its transaction has ended.
        database.close();
        let inner = inner?;
        let ended = JsFuture::from(Promise::new(&mut |resolve, _| {
            inner.set_oncomplete(Some(&resolve));
            inner.set_onabort(Some(&resolve));
        }));
        Ok(Transaction { inner, ended })
    }
}

impl Transaction {
    /// Every key of a store, in order.
    pub async fn keys(&self, store: &str) -> Result<Vec<String>, StorageError> {
        let keys: Array = finished(&self.store(store)?.get_all_keys()?).await?.unchecked_into();
        Ok(keys.iter().filter_map(|key| key.as_string()).collect())
    }

    /// The text under a key, if there is any.
    pub async fn get(&self, store: &str, key: &str) -> Result<Option<String>, StorageError> {
        Ok(finished(&self.store(store)?.get(&key.into())?).await?.as_string())
    }

    /// Stores text.
    pub fn put(&self, store: &str, key: &str, text: &str) -> Result<(), StorageError> {
        self.store(store)?.put_with_key(&text.into(), &key.into())?;
        Ok(())
    }

    /// The bytes under a key; none if it has none.
    pub async fn get_bytes(&self, store: &str, key: &str) -> Result<Vec<u8>, StorageError> {
        let value = finished(&self.store(store)?.get(&key.into())?).await?;
        Ok(value.dyn_ref().map(Uint8Array::to_vec).unwrap_or_default())
    }

    /// Stores bytes.
    pub fn put_bytes(&self, store: &str, key: &str, bytes: &[u8]) -> Result<(), StorageError> {
        self.store(store)?.put_with_key(&Uint8Array::from(bytes), &key.into())?;
        Ok(())
    }

    /// Deletes one record.
    pub fn delete(&self, store: &str, key: &str) -> Result<(), StorageError> {
        self.store(store)?.delete(&key.into())?;
        Ok(())
    }

    /// Deletes every record whose key starts with `prefix`.
    pub fn delete_from(&self, store: &str, prefix: &str) -> Result<(), StorageError> {
        let keys = IdbKeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into())?;
        self.store(store)?.delete(&keys)?;
        Ok(())
    }

    /// Waits until the changes are on disk.
    pub async fn commit(self) -> Result<(), StorageError> {
        match self.ended.await?.unchecked_into::<Event>().type_().as_str() {
            "complete" => Ok(()),
            _ => Err(JsValue::from(self.inner.error()).into()),
        }
    }

    fn store(&self, name: &str) -> Result<IdbObjectStore, JsValue> {
        self.inner.object_store(name)
    }
}

async fn connect(Database { name, version, stores }: Database) -> Result<IdbDatabase, JsValue> {
    let factory = gloo::utils::window().indexed_db()?.ok_or(JsValue::NULL)?;
    let request = factory.open_with_u32(name, version)?;
    let opening = request.clone();
    let _upgrade = gloo::events::EventListener::once(&request, "upgradeneeded", move |_| {
        if let Ok(database) = opening.result().map(IdbDatabase::unchecked_from_js) {
            for store in stores {
                // A failure here aborts the request, which reports it.
                let _ = database.create_object_store(store);
            }
        }
    });
    Ok(finished(&request).await?.unchecked_into())
}

async fn finished(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let settled = Promise::new(&mut |resolve, _| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&resolve));
    });
    JsFuture::from(settled).await?;
    request.error()?.map_or_else(|| request.result(), |error| Err(error.into()))
}

/// Asks the browser not to evict this site's storage, and says whether it agreed.
pub async fn ask_to_persist() -> bool {
    let Ok(asked) = gloo::utils::window().navigator().storage().persist() else { return false };
    JsFuture::from(asked).await.is_ok_and(|granted| granted.is_truthy())
}
