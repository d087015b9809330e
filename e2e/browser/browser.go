//go:build linux

// Package browser drives Chromium as a user would, for the web board's stories and pictures.
// No method waits for the page: one that finds it not ready says so, and can be called again.
package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

//go:embed probe.js
var probe string

// Tab is a browser with one tab.
type Tab struct {
	ctx context.Context

	mu         sync.Mutex
	requests   []string
	complaints []string
}

// Start starts Chromium, which ends with the context or with the function returned.
func Start(ctx context.Context) (*Tab, context.CancelFunc, error) {
	ctx, stop := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("font-render-hinting", "none"),
	)...)
	ctx, _ = chromedp.NewContext(ctx) // it ends with its allocator
	t := &Tab{ctx: ctx}
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe}); err != nil {
		stop()
		return nil, nil, fmt.Errorf("start chromium: %w", err)
	}
	requests, messages := chromedp.Events(ctx, network.RequestWillBeSent), chromedp.Console(ctx)
	go func() {
		for sent, err := range requests {
			if err == nil {
				t.note(&t.requests, sent.Request.URL)
			}
		}
	}()
	go func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				t.note(&t.complaints, message.Text+" "+message.URL)
			}
		}
	}()
	return t, stop, nil
}

func (t *Tab) note(list *[]string, line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*list = append(*list, line)
}

// Log returns the address of each request so far, and each error on the console.
func (t *Tab) Log() (requests, complaints []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.requests), slices.Clone(t.complaints)
}

// Open loads an address.
func (t *Tab) Open(address string) error { return chromedp.Do(t.ctx, chromedp.Navigate(address)) }

// Screen is a device. Its Scheme is "light" or "dark".
type Screen struct {
	Width, Height int64
	Scale         float64
	Scheme        string
}

// Use makes the tab look like a device's.
func (t *Tab) Use(s Screen) error {
	_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: s.Scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}},
	})
	return errors.Join(err, chromedp.Do(t.ctx, chromedp.EmulateViewport(s.Width, s.Height, chromedp.EmulateScale(s.Scale))))
}

// Ask calls a function of probe.js.
func Ask[T any](t *Tab, function string, args ...any) (answer T, err error) {
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return answer, err
	}
	return chromedp.Run(t.ctx, chromedp.Evaluate[T](fmt.Sprintf("probe.%s(...%s)", function, list), chromedp.EvalAwaitPromise))
}

// Do calls a function of probe.js that returns nothing.
func (t *Tab) Do(function string, args ...any) error {
	_, err := Ask[chromedp.Void](t, function, args...)
	return err
}

// Click clicks with the mouse on the one control that has this name, if it takes clicks now.
func (t *Tab) Click(name string) error {
	at, err := Ask[struct{ X, Y float64 }](t, "locate", name)
	if err != nil {
		return err
	}
	if err := chromedp.Do(t.ctx, chromedp.MouseClickXY(at.X, at.Y)); err != nil {
		return err
	}
	return t.Do("hit")
}

// Type puts text where the focus is.
func (t *Tab) Type(text string) error {
	_, err := chromedp.Call(t.ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// Press presses keys: "\r" is Enter.
func (t *Tab) Press(keys string) error { return chromedp.Do(t.ctx, chromedp.KeyEvent(keys)) }

// Shows is nil if the page's title or text has these words.
func (t *Tab) Shows(words string) error {
	text, err := Ask[string](t, "text")
	if err == nil && !strings.Contains(text, words) {
		return fmt.Errorf("the page does not show %q:\n%s", words, text)
	}
	return err
}

// Picture returns a PNG.
func (t *Tab) Picture() ([]byte, error) { return chromedp.Run(t.ctx, chromedp.CaptureScreenshot()) }

// AllNamed is nil if the browser's accessibility tree has controls, and a name for each.
func (t *Tab) AllNamed() error {
	tree, err := chromedp.Call(t.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	if err != nil {
		return err
	}
	text := func(v *accessibility.Value) string {
		if v == nil {
			return ""
		}
		return strings.Trim(string(v.Value), `" `)
	}
	roles := []string{"button", "link", "textbox", "searchbox", "combobox", "checkbox", "radio", "dialog", "DisclosureTriangle"}
	controls := slices.DeleteFunc(tree.Nodes, func(n *accessibility.Node) bool { return n.Ignored || !slices.Contains(roles, text(n.Role)) })
	if len(controls) == 0 {
		return errors.New("the page has no controls")
	}
	if i := slices.IndexFunc(controls, func(n *accessibility.Node) bool { return text(n.Name) == "" }); i >= 0 {
		return fmt.Errorf("control %d, a %s, has no name", i+1, text(controls[i].Role))
	}
	return nil
}
