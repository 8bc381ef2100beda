use super::*;

const BOARD: &str = "2\n2 0\n0 -1\n";

fn ask(engine: &mut Engine, request: &Value, file: &str) -> Result<Value, String> {
    engine.answer(request.to_string().as_bytes(), file.into()).map(|json| serde_json::from_slice(&json).unwrap())
}

#[test]
fn a_verdict_follows_its_problem_when_that_is_replaced() {
    let engine = &mut Engine::new(|| Duration::ZERO);
    let show = json!({ "show": { "name": "mine.txt", "problem": "board.txt" } });
    ask(engine, &json!({ "add": "mine.txt" }), "2 1\n1 -1\n").unwrap();
    ask(engine, &json!({ "add": "board.txt" }), BOARD).unwrap();
    assert_eq!(ask(engine, &json!("pair"), "").unwrap()["pairs"], json!([["mine.txt", "board.txt"]]));
    assert_eq!(ask(engine, &show, "").unwrap()["label"], "correct");
    ask(engine, &json!({ "add": "board.txt" }), "2\n1 0\n0 -1\n").unwrap();
    assert_eq!(ask(engine, &show, "").unwrap()["label"], "wrong");
    ask(engine, &json!({ "add": "board.txt" }), "2\n1 0\n0\n").unwrap();
    assert!(ask(engine, &show, "").unwrap_err().starts_with("its problem, board.txt, cannot be used: line 3"));
}

#[test]
fn a_long_solution_is_shown_in_part_and_saved_whole() {
    let engine = &mut Engine::new(|| Duration::ZERO);
    let order = json!({ "generate": { "kind": "fifteen", "count": 1000, "seed": 1 } });
    let problem = engine.answer(order.to_string().as_bytes(), Vec::new()).unwrap();
    ask(engine, &json!({ "add": "many" }), str::from_utf8(&problem).unwrap()).unwrap();
    let solved = ask(engine, &json!({ "show": { "name": "many" } }), "").unwrap()["solved"].take();
    let whole = engine.answer(br#"{ "solution": { "name": "many" } }"#, Vec::new()).unwrap();
    let start = solved["start"].as_str().unwrap();
    assert!(solved["isWhole"] == false && whole.starts_with(start.as_bytes()) && whole.len() > start.len());
}
