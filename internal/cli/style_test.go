package cli_test

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/flocktop/flocktop/internal/lang"
)

const settingsFile = ".config/flocktop/config.toml"

func polyglotComputer(t *testing.T) *computer {
	t.Helper()
	t.Cleanup(func() { lang.Use(lang.English) })
	return busyComputer(t)
}

func TestTheFlagOutranksTheSettingsAndTheyTheLocale(t *testing.T) {
	c := polyglotComputer(t)
	c.env = map[string]string{"the system's own": "fr-FR:zh-CN"}
	c.contains(c.output("list"), "状态")
	c.env["LANG"] = "zh_HK.UTF-8"
	c.contains(c.output("list"), "狀態", "待授權")
	c.write(settingsFile, "language = 'ko'")
	c.contains(c.output("list"), "상태")
	c.contains(c.output("list", "--lang", "zh_CN"), "状态")
	c.contains(c.output("--lang", "en", "list"), "STATE")

	_, remark := c.run(2, "list", "--lang", "fr")
	c.contains(remark, `"fr" is not one of`)
	for settings, want := range map[string]string{
		"language = 'fr'": `"fr" is not one of`, "[colors]\nbusy = 'pink'": `"pink" is not a colour`, "[colors]\nbsy = 'red'": "not one of the roles",
	} {
		c.write(settingsFile, settings)
		_, remark := c.run(1, "list")
		c.contains(remark, "config.toml", want)
	}
}

func TestEachReportIsTranslatedOrASCII(t *testing.T) {
	c := polyglotComputer(t)
	for _, command := range []string{"list", "show 100", "usage", "leftovers", "stats", "digest", "search login", "demo"} {
		c.env = map[string]string{"LANG": "ko_KR.UTF-8"}
		out, remarks := c.run(0, strings.Fields(command)...)
		if !strings.ContainsFunc(out+remarks, func(r rune) bool { return unicode.Is(unicode.Hangul, r) }) {
			t.Errorf("%s is not in Korean:\n%s%s", command, out, remarks)
		}
		c.env = map[string]string{"LANG": "ko_KR.EUC-KR"}
		out, remarks = c.run(0, strings.Fields(command+" --lang ko")...)
		if strings.ContainsFunc(out+remarks, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("%s is not in ASCII:\n%s%s", command, out, remarks)
		}
	}
	c.contains(c.output("list"), "STATE", "! permission", "make ????")
}

func TestOutputForProgramsNeverChanges(t *testing.T) {
	c := polyglotComputer(t)
	for _, command := range []string{
		"demo --json", "show 100 --json", "list --json", "list --format ring", "list --format oneline", "usage --csv", "usage --json",
		"leftovers --json", "stats --json", "digest --json", "search login --json", "statusline --json --refresh",
	} {
		var want string
		for i, locale := range []string{"C", "C", "ko_KR.UTF-8", "zh_TW.UTF-8", "zh_CN.GBK"} { // the first run fills the caches
			c.env = map[string]string{"LANG": locale}
			c.pass(-250 * time.Millisecond) // each run takes as long
			if got := c.output(strings.Fields(command)...); i < 2 {
				want = got
			} else if got != want {
				t.Errorf("%s in %s:\n%s\nwant:\n%s", command, locale, got, want)
			}
		}
	}
}
