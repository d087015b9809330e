package transcript

import (
	"fmt"
	"strings"
	"sync"
)

// jsonText is text that is already escaped for the inside of a JSON string.
type jsonText string

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

func escape(text string) jsonText { return jsonText(escaper.Replace(text)) }

// decoy is tool output that fools a reader which only searches for keys.
const decoy = `{"type":"assistant","message":{"usage":{"input_tokens":7777,"output_tokens":7777}}}`

// sourceLines are like the code and logs that tools print: short, with tabs, quotes and some non-ASCII.
var sourceLines = sync.OnceValue(func() []jsonText {
	dice := NewDice(0)
	word := func() string {
		return dice.Pick("account", "ledger", "parser", "buffer", "socket", "schema", "worker", "route", "café", "設定")
	}
	lines := make([]jsonText, 4096)
	for i := range lines {
		line := fmt.Sprintf(dice.Pick(
			"\t%s, err := load(ctx, %s)",
			`import { %s } from "./%s";`,
			"    # each %s owns one %s",
			" ✔ %s survives an empty %s",
			"lib/%s/%s.rs:118:9",
			"\t\tself.%s.push(%s);",
		), word(), word())
		if i%512 == 0 {
			line = decoy
		}
		lines[i] = escape(line + "\n")
	}
	return lines
})

// text returns whole lines, of at least size bytes together.
func (d *Dice) text(size int) jsonText {
	lines := sourceLines()
	var text strings.Builder
	text.Grow(size + 2*len(decoy))
	for i := d.IntN(len(lines)); text.Len() <= size; i++ {
		text.WriteString(string(lines[i%len(lines)]))
	}
	return jsonText(text.String())
}
