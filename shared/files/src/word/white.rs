//! Tells white text that nobody can see from white text on a dark ground.

use roxmltree::Node;

use super::styles::Styles;
use crate::xml::Element;

/// Of 255. Text this light cannot be told from the paper.
const WHITE: u32 = 240;
/// White text on a lighter ground than this cannot be read.
const GROUND: u32 = 225;

/// `paragraph` is the properties of the run's own.
pub(super) fn is_unseen<'a>(
    run: Node<'a, 'a>,
    paragraph: Option<Node<'a, 'a>>,
    styles: &Styles<'a>,
) -> bool {
    let property = |name| styles.run_property(run, paragraph, name);
    let colour = property("color").and_then(|own| lightness(own.get("val")?));
    if colour.is_none_or(|colour| colour < WHITE) {
        return false;
    }
    let highlight = property("highlight").and_then(|own| own.get("val"));
    let is_dark = highlight
        .filter(|&own| own != "none")
        .map(|own| own != "white");
    // The nearest ground that is not clear covers those behind it.
    let is_dark = is_dark
        .or_else(|| shading(property("shd")?))
        .or_else(|| shading(styles.paragraph_property(paragraph, "shd")?))
        .or_else(|| run.ancestors().find_map(|holder| ground(holder, styles)));
    is_dark != Some(true)
}

/// Whether `holder` is filled with a dark colour. `None` if it is clear.
fn ground<'a>(holder: Node<'a, 'a>, styles: &Styles<'a>) -> Option<bool> {
    match holder.name() {
        "tc" => {
            let own = holder.at(&["tcPr", "shd"]).and_then(shading);
            own.or_else(|| table_ground(holder, styles))
        }
        "wsp" => {
            let mut fills = holder.part("spPr")?.parts();
            let fill = fills.find(|own| own.name().ends_with("Fill"));
            let fill = fill.or(holder.at(&["style", "fillRef"]))?;
            let colour = fill.parts().next()?.get("val").unwrap_or_default();
            let is_light = matches!(colour, "bg1" | "lt1" | "white" | "window");
            Some(!is_light && is_dark(colour) != Some(false))
        }
        "shape" | "rect" | "roundrect" => is_dark(holder.get("fillcolor")?.trim_start_matches('#')),
        "document" => is_dark(holder.part("background")?.get("color")?),
        _ => None,
    }
}

/// What a cell's table, or its style, gives a cell in that place.
fn table_ground<'a>(cell: Node<'a, 'a>, styles: &Styles<'a>) -> Option<bool> {
    let holder = |name| cell.ancestors().find(|own| own.name() == name);
    let (row, table) = (holder("tr")?, holder("tbl")?.part("tblPr"));
    let is_like = |own: Node<'a, 'a>| move |other: Node<'a, 'a>| other.name() == own.name();
    let is_first = |own: Node<'a, 'a>| !own.prev_siblings().skip(1).any(is_like(own));
    let is_last = |own: Node<'a, 'a>| !own.next_siblings().skip(1).any(is_like(own));
    let applies = |part: &Node<'a, 'a>| match part.get("type") {
        Some("firstRow") => is_first(row),
        Some("lastRow") => is_last(row),
        Some("firstCol") => is_first(cell),
        Some("lastCol") => is_last(cell),
        _ => part.name() == "tblStylePr",
    };
    let styled = styles.chain(table, "tblStyle");
    let styled = styled.flat_map(|style| style.parts().filter(applies).chain([style]));
    let fills = styled.flat_map(|own| [own.at(&["tcPr", "shd"]), own.at(&["tblPr", "shd"])]);
    let fills = fills.chain([table.and_then(|own| own.part("shd"))]);
    fills.flatten().filter_map(shading).max()
}

fn shading(shading: Node<'_, '_>) -> Option<bool> {
    match shading.get("val").unwrap_or("clear") {
        "nil" => None,
        "clear" | "pct5" | "pct10" => is_dark(shading.get("fill")?),
        // A pattern is black unless it says otherwise.
        _ => shading.get("color").and_then(is_dark).or(Some(true)),
    }
}

fn is_dark(colour: &str) -> Option<bool> {
    Some(lightness(colour)? < GROUND)
}

/// Of a colour such as `1F3864`.
fn lightness(colour: &str) -> Option<u32> {
    let packed = u32::from_str_radix(colour.get(..6)?, 16).ok()?;
    let [_, red, green, blue] = packed.to_be_bytes().map(u32::from);
    Some((299 * red + 587 * green + 114 * blue) / 1000)
}
