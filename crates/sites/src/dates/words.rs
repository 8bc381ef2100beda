//! The names of months and weekdays, in the languages that course sites are used in.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Month(i8),
    /// Sunday is 0.
    Weekday(i8),
}

macro_rules! languages {
    ($($locale:ident)+) => {
        /// Each language's name, its lists of the twelve months, and its lists of the seven days.
        const LANGUAGES: &[(&str, [Option<&[&str]>; 4], [&[&str]; 2])] = &[$({
            use pure_rust_locales::$locale::LC_TIME::*;
            (stringify!($locale), [Some(MON), Some(ABMON), ALT_MON, AB_ALT_MON], [DAY, ABDAY])
        }),+];
    };
}

languages! {
    af_ZA ar_EG az_AZ be_BY bg_BG bs_BA ca_ES cs_CZ cy_GB da_DK de_AT de_DE el_GR en_US es_ES et_EE eu_ES fi_FI fil_PH
    fr_FR ga_IE gl_ES he_IL hr_HR hu_HU hy_AM id_ID is_IS it_IT ka_GE kk_KZ lb_LU lt_LT lv_LV mk_MK ms_MY mt_MT nb_NO
    nl_NL nn_NO pl_PL pt_BR ro_RO ru_RU sk_SK sl_SI sq_AL sr_RS sr_RS_latin sv_SE sw_KE tr_TR uk_UA uz_UZ
}

/// Short names that are standard in CLDR or on Windows, and differ from those above.
const OTHER_SHORT_MONTHS: [(&str, &str, i8); 7] = [
    ("de_DE", "mrz", 3),
    ("de_DE", "sept", 9),
    ("en_US", "sept", 9),
    ("es_ES", "sept", 9),
    ("fr_FR", "avr", 4),
    ("ru_RU", "февр", 2),
    ("ru_RU", "сент", 9),
];

/// The words of a text, without letter case or accents.
pub fn words(text: &str) -> Vec<String> {
    let folded: String = text.nfkd().filter(|&c| !is_combining_mark(c)).nfc().flat_map(char::to_lowercase).collect();
    folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// What one of the [`words`] means, in each language that has it.
pub fn meanings(word: &str) -> &'static [(&'static str, Meaning)] {
    static INDEX: LazyLock<HashMap<String, Vec<(&str, Meaning)>>> = LazyLock::new(|| {
        let mut index: HashMap<String, Vec<_>> = HashMap::new();
        // The longest word of a name tells it, as in the Catalan "de març".
        let mut add = |language, name: &str, meaning| {
            let word = words(name).into_iter().max_by_key(String::len).unwrap_or_default();
            index.entry(word).or_default().push((language, meaning));
        };
        for &(language, months, days) in LANGUAGES {
            let months = months.into_iter().flatten().flat_map(|names| (1..).map(Meaning::Month).zip(names));
            let days = days.into_iter().flat_map(|names| (0..).map(Meaning::Weekday).zip(names));
            for (meaning, name) in months.chain(days) {
                add(language, name, meaning);
                // In a date, Finnish puts the month in the partitive, which its locale does not list.
                if language == "fi_FI" {
                    add(language, &format!("{name}ta"), meaning);
                }
            }
        }
        OTHER_SHORT_MONTHS.into_iter().for_each(|(language, name, month)| add(language, name, Meaning::Month(month)));
        index
    });
    INDEX.get(word).map_or(&[], Vec::as_slice)
}
