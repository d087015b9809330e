package lang

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Language is a BCP 47 tag.
type Language string

// The languages.
const (
	English            Language = "en"
	TraditionalChinese Language = "zh-Hant"
	SimplifiedChinese  Language = "zh-Hans"
	Korean             Language = "ko"
)

// Auto is the setting that leaves the choice to the locale.
const Auto = "auto"

// All lists the languages.
func All() []Language { return []Language{English, TraditionalChinese, SimplifiedChinese, Korean} }

// Check reports a setting that is neither Auto nor a name of one of the languages.
func Check(setting string) error {
	if _, known := named(setting); !known && setting != Auto {
		return fmt.Errorf("%q is not one of: auto, en, zh-Hant (or zh-TW), zh-Hans (or zh-CN), ko", setting)
	}
	return nil
}

// Choose returns the language that a setting names, or else the locale's.
func Choose(setting string, getenv func(string) string) Language {
	if l, known := named(setting); known {
		return l
	}
	locale := cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG"), getenv("LANGUAGE"))
	for name := range strings.SplitSeq(locale, ":") { // LANGUAGE is a list
		if l, known := named(name); known {
			return l
		}
	}
	return English
}

// named reads a tag ("zh-Hant-HK") or a locale's name ("zh_TW.UTF-8@radical").
func named(name string) (l Language, known bool) {
	name, _, _ = strings.Cut(strings.ToLower(name), "@")
	name, _, _ = strings.Cut(name, ".")
	language, rest, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	switch language {
	case "en":
		return English, true
	case "ko":
		return Korean, true
	case "zh":
		// A script comes before a region, and outranks it.
		if first, _, _ := strings.Cut(rest, "-"); slices.Contains([]string{"hant", "tw", "hk", "mo"}, first) {
			return TraditionalChinese, true
		}
		return SimplifiedChinese, true
	}
	return English, false
}

// OtherCharset reports whether the locale names a character set other than UTF-8.
// One that names none, such as C, is the default of containers and says nothing of the terminal.
func OtherCharset(getenv func(string) string) bool {
	locale, _, _ := strings.Cut(cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")), "@")
	_, charset, _ := strings.Cut(locale, ".")
	return charset != "" && !strings.EqualFold(strings.ReplaceAll(charset, "-", ""), "utf8")
}
