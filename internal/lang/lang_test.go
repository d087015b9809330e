package lang

import (
	"strings"
	"testing"
	"time"
)

func environment(variables string) func(string) string {
	return func(name string) string {
		for variable := range strings.FieldsSeq(variables) {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	}
}

func TestChoose(t *testing.T) {
	for variables, want := range map[string]Language{
		"":                                     English,
		"LANG=fr_FR.UTF-8":                     English,
		"LANG=kok_IN":                          English,
		"LANG=ko_KR.UTF-8":                     Korean,
		"LANG=zh_TW.UTF-8":                     TraditionalChinese,
		"LANG=zh_HK":                           TraditionalChinese,
		"LANG=zh_MO@x":                         TraditionalChinese,
		"LANG=zh-Hant-CN":                      TraditionalChinese,
		"LANG=zh-Hans-HK":                      SimplifiedChinese,
		"LANG=zh_SG":                           SimplifiedChinese,
		"LANG=zh":                              SimplifiedChinese,
		"LC_ALL=C LC_MESSAGES=ko LANG=ko":      English,
		"LC_MESSAGES=ko LANG=zh LANGUAGE=zh":   Korean,
		"LANG=en_US.UTF-8 LANGUAGE=ko":         English,
		"LANGUAGE=fr:zh_TW:ko":                 TraditionalChinese,
		"LC_CTYPE=ko_KR.UTF-8 LANG=en_GB.utf8": English,
	} {
		if got := Choose(Auto, environment(variables)); got != want {
			t.Errorf("%q gives %s, want %s", variables, got, want)
		}
	}
}

func TestOtherCharset(t *testing.T) {
	for variables, want := range map[string]bool{
		"": false, "LANG=C": false, "LANG=C.utf8": false, "LC_CTYPE=UTF-8 LANG=zh_TW.Big5": false, "LANG=de_DE.UTF-8@euro": false,
		"LANG=zh_TW.Big5": true, "LC_ALL=de_DE.ISO-8859-15@euro LC_CTYPE=C.UTF-8": true,
	} {
		if got := OtherCharset(environment(variables)); got != want {
			t.Errorf("%q gives %t", variables, got)
		}
	}
}

func TestMessages(t *testing.T) {
	t.Cleanup(func() { Use(English) })
	day := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	for l, want := range map[Language]string{
		English: "2 of 5 done|1 pane|2 panes|{1} has had 3 failures in a row|Help has a question|name|Wed 4 Mar 2026",
		Korean:  "5개 중 2개 완료|패널 1개|패널 2개|{1}: 3회 연속 실패했습니다|Help: 질문이 있습니다|이름 지정|2026년 3월 4일 (수)",
	} {
		Use(l)
		got := strings.Join([]string{
			T("{0} of {1} done", 2, 5), N(1, "{0} pane", "{0} panes"), N(2, "{0} pane", "{0} panes"),
			T("{0} has had {1} failures in a row", "{1}", 3), T("{0} has a question", "Help"), As("verb", "name"), Date("Mon 2 Jan 2006", day),
		}, "|")
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", l, got, want)
		}
	}
}
