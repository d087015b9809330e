package lang

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
	"sync/atomic"
)

// The catalogs are strings, so that their messages stay in the binary's pages and are never copied.
var (
	//go:embed catalogs/zh-Hant.txt
	traditionalChinese string
	//go:embed catalogs/zh-Hans.txt
	simplifiedChinese string
	//go:embed catalogs/ko.txt
	korean string
)

func (l Language) catalog() string {
	switch l {
	case TraditionalChinese:
		return traditionalChinese
	case SimplifiedChinese:
		return simplifiedChinese
	case Korean:
		return korean
	default:
		return ""
	}
}

// Messages returns a language's translations by their keys. English has none.
//
// In a catalog a key has a line of its own, and its translation is indented on the next.
func (l Language) Messages() map[string]string {
	const indent = "  "
	var key string
	messages := make(map[string]string, strings.Count(l.catalog(), "\n"+indent))
	for line := range strings.Lines(l.catalog()) {
		line = strings.TrimRight(line, "\r\n")
		if message, indented := strings.CutPrefix(line, indent); indented {
			messages[key] = message
		} else {
			key = line
		}
	}
	return messages
}

// Voice writes messages in one language. The zero Voice writes English, which suits what is stored or read by programs.
type Voice struct {
	language Language
	messages func() map[string]string
}

// Voice returns a voice that reads the language's catalog when its first message is needed.
func (l Language) Voice() Voice {
	if l == English {
		return Voice{}
	}
	return Voice{l, sync.OnceValue(l.Messages)}
}

func (v Voice) translation(key string) (message string, found bool) {
	if v.messages != nil {
		message, found = v.messages()[key]
	}
	return message, found
}

var inUse atomic.Pointer[Voice] //nolint:gochecknoglobals // a process has one language, as it has one locale

// Use sets the language of this process.
func Use(l Language) { inUse.Store(new(l.Voice())) }

// InUse returns the voice of this process.
func InUse() Voice {
	if v := inUse.Load(); v != nil {
		return *v
	}
	return Voice{}
}

// Current returns the language of this process.
func Current() Language { return cmp.Or(InUse().language, English) }
