use turnlight_model::Model;

use crate::support::{Scratch, repo_file};

#[test]
fn it_describes_the_bundled_model() {
    let (scratch, model) = (Scratch::new(), Model::bundled().unwrap());
    let printed = scratch.run(&["info", "--json"]).succeeds().json();
    assert_eq!(printed, [serde_json::to_value(model.info()).unwrap()]);
    assert!(scratch.run(&["info"]).succeeds().stdout.contains(&model.info().id));
}

#[test]
fn a_broken_model_is_named() {
    let scratch = Scratch::new();
    let model = std::fs::read(repo_file("crates/model/bundled.safetensors")).unwrap();
    scratch.write("cut", &model[..model.len() / 2]).write("page", "<!doctype html><h1>404</h1>");
    scratch.run(&["info", "--model", "cut"]).fails_with("cannot load cut").fails_with("truncated");
    scratch.run(&["info", "--model", "page"]).fails_with("HTML page");
    scratch.run(&["score", "-", "--model", "missing"]).fails_with("cannot load missing");
}
