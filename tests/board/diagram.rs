use crate::{Sandbox, assert_has};

fn draw(arguments: &[&str]) -> String {
    Sandbox::new().run(&[&["diagram"], arguments].concat(), "")
}

fn men(svg: &str) -> [usize; 2] {
    [r#"class="white""#, r#"class="black""#].map(|class| svg.matches(class).count())
}

fn number(element: &str, attribute: &str) -> f32 {
    let (_, rest) = element.split_once(&format!(" {attribute}=\"")).unwrap();
    rest.split(['"', 'm']).next().unwrap().parse().unwrap()
}

#[test]
fn a_position_has_its_lines_men_and_marks() {
    let svg = draw(&["--fen", "4b/5/5/5/w4 b a1"]);
    assert_eq!(svg.matches("<line").count(), 40 + 16);
    assert_eq!(men(&svg), [1, 1]);
    assert_has(&svg, "Black to move");
    let centre = |mark: &str| {
        let circle = svg.lines().find(|line| line.contains(mark)).unwrap();
        (number(circle, "cx"), number(circle, "cy"))
    };
    let (white, black) = (centre("\"white\""), centre("\"black\""));
    assert!(white.0 < black.0 && white.1 > black.1, "a1 is at the bottom left");
    assert_eq!(centre("fill=\"none\""), white);
}

#[test]
fn a_blank_board_and_its_counters_fit_a4_and_letter() {
    for (variant, counters) in [
        ("huffing", [12; 2]),
        ("codecup", [24; 2]),
        ("bagh-chal", [20, 4]),
        ("aadu-puli-attam", [15, 3]),
        ("pretwa", [9; 2]),
    ] {
        let svg = draw(&["--blank", "--variant", variant]);
        assert_eq!(men(&svg), counters);
        let (width, height) = (number(&svg, "width"), number(&svg, "height"));
        assert!(width <= 210.0 - 25.4 && height <= 279.4 - 25.4);
        for counter in svg.lines().filter(|line| line.contains("class=")) {
            assert!(number(counter, "cy") + number(counter, "r") < height);
        }
    }
}

#[test]
fn circles_are_round_and_a_hunt_shows_its_hands() {
    let round = draw(&["--variant", "pretwa"]);
    assert_eq!([round.matches("<line").count(), round.matches(r#"fill="none""#).count()], [18, 3]);
    let hunt = draw(&["--variant", "bagh-chal", "--moves", "b1 a1xc1"]);
    assert_has(&hunt, "Goats to move");
    assert_has(&hunt, "Goats: 19 in hand, 1 taken");
}

#[test]
fn a_sides_name_stays_text() {
    let rule_set =
        alquerque_engine::RuleSet::from_toml("name = 'own'\nwhite.name = '<b>&'").unwrap();
    assert_has(&alquerque_engine::Position::start(rule_set).to_svg(), ">&lt;b&gt;&amp; to move<");
}

#[test]
fn a_bad_position_is_refused() {
    assert_has(&Sandbox::new().refusal(&["diagram", "--fen", "4b/5/5/5/w3 w"]), "rank 1 has 4");
}
