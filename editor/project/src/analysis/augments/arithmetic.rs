//! How a number came about, written as a sum: "(1 + 2) × 1.1 = 3.3". The runtime gives every figure in it.

use combowright_runtime::assets::Operation;
use combowright_runtime::{AbilityView, Contribution, Explanation, Modifier};

use crate::wording::number;

/// "+2" or "-2".
pub fn signed(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "" } else { "+" }, number(value))
}

/// A property's sum, and then its value when the conditional mutations count, if it has any.
pub fn arithmetic(property: &Explanation) -> Vec<String> {
    let always: Vec<_> = property.mutations.iter().filter(|mutation| !mutation.conditional).collect();
    let mut lines = vec![equation(property.base, &always, property.value)];
    if let Some(value) = property.conditional_value {
        let all: Vec<_> = property.mutations.iter().collect();
        lines.push(format!("If met: {}", equation(property.base, &all, value)));
    }
    lines
}

fn equation(base: f64, mutations: &[&Contribution], value: f64) -> String {
    let magnitudes = |op| mutations.iter().filter(move |mutation| mutation.op == op).map(|mutation| mutation.magnitude);
    if mutations.is_empty() {
        return number(value);
    }
    if magnitudes(Operation::Override).next().is_some() {
        return format!("set to {}", number(value));
    }
    let mut sum = number(base);
    for added in magnitudes(Operation::Additive) {
        sum += &term(added);
    }
    let shares: Vec<_> = magnitudes(Operation::Multiplicative).collect();
    let product = match shares[..] {
        [] => return format!("{sum} = {}", number(value)),
        [share] => number(1.0 + share),
        _ => format!("(1{})", shares.iter().map(|&share| term(share)).collect::<String>()),
    };
    let sum = if sum.contains(' ') { format!("({sum})") } else { sum };
    format!("{sum} × {product} = {}", number(value))
}

fn term(value: f64) -> String {
    format!(" {} {}", if value < 0.0 { "−" } else { "+" }, number(value.abs()))
}

/// How an attribute reads for the ability's hits, and then how it reads when the conditional mutations count.
pub fn attribute_arithmetic(view: &AbilityView<'_>, attribute: &str) -> Vec<String> {
    let words = |Modifier { additive, multiplicative, .. }| match (additive != 0.0, multiplicative != 0.0) {
        (true, true) => format!("(own{}) × {}", term(additive), number(1.0 + multiplicative)),
        (true, false) => format!("own{}", term(additive)),
        (false, true) => format!("own × {}", number(1.0 + multiplicative)),
        (false, false) => "the character's own".into(),
    };
    let always = view.modifier(attribute);
    let conditional = Some(view.conditional_modifier(attribute)).filter(|&conditional| conditional != always);
    [words(always)].into_iter().chain(conditional.map(|modifier| format!("If met: {}", words(modifier)))).collect()
}
