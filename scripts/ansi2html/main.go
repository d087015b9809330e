// Command ansi2html turns the output of "tmux capture-pane -e -N" into a page for a screenshot.
package main

import (
	"flag"
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Each character is placed in its cell, so that a fallback font cannot shift the columns.
const page = `<!doctype html><meta charset="utf-8"><style>
body { margin: 16px; color: %s; background: %s; font: 15px/20px "JetBrains Mono", "DejaVu Sans Mono", monospace }
div { display: flex; height: 20px }
span { flex: none; white-space: pre; text-align: center }
</style><div>%s</div>`

const cellWidth = 9 // pixels

type pen struct {
	foreground, background string
	bold, faint, reverse   bool
}

func main() {
	light := flag.Bool("light", false, "draw on a light background")
	flag.Parse()
	plain := pen{foreground: "#dcdfe6", background: "#14161c"}
	if *light {
		plain = pen{foreground: "#1f2328", background: "#ffffff"}
	}
	screen, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := fmt.Fprintf(os.Stdout, page, plain.foreground, plain.background, cells(string(screen), plain)); err != nil {
		log.Fatal(err)
	}
}

func cells(screen string, plain pen) string {
	var out strings.Builder
	current := plain
	for rest := strings.TrimSuffix(screen, "\n"); rest != ""; {
		sequence, width, size, _ := ansi.DecodeSequence(rest, ansi.NormalState, nil)
		rest = rest[size:]
		switch {
		case width > 0:
			fmt.Fprintf(&out, `<span style="width:%dpx;%s">%s</span>`, width*cellWidth, current.css(), html.EscapeString(sequence))
		case sequence == "\n":
			out.WriteString("</div><div>")
		case ansi.HasCsiPrefix(sequence) && strings.HasSuffix(sequence, "m"):
			current.apply(strings.Split(sequence[2:len(sequence)-1], ";"), plain)
		}
	}
	return out.String()
}

// apply knows the attributes that the board uses, and colours from the table of 256.
func (p *pen) apply(parameters []string, plain pen) {
	for i := 0; i < len(parameters); i++ {
		switch code := parameters[i]; {
		case code == "" || code == "0":
			*p = plain
		case code == "1":
			p.bold = true
		case code == "2":
			p.faint = true
		case code == "7":
			p.reverse = true
		case code == "39":
			p.foreground = plain.foreground
		case code == "49":
			p.background = plain.background
		case code == "38" && i+2 < len(parameters):
			i += 2
			p.foreground = indexed(parameters[i])
		case code == "48" && i+2 < len(parameters):
			i += 2
			p.background = indexed(parameters[i])
		}
	}
}

func indexed(number string) string {
	index, err := strconv.ParseUint(number, 10, 8)
	if err != nil {
		log.Fatal(err)
	}
	r, g, b, _ := ansi.IndexedColor(index).RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func (p *pen) css() string {
	foreground, background := p.foreground, p.background
	if p.reverse {
		foreground, background = background, foreground
	}
	css := "color:" + foreground + ";background:" + background
	if p.bold {
		css += ";font-weight:700"
	}
	if p.faint {
		css += ";opacity:.5"
	}
	return css
}
