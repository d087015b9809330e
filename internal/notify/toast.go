package notify

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"unicode/utf16"
)

const (
	// powerShell is version 5.1, which unlike its successor can reach the toast API. WSL has it too.
	powerShell = "powershell.exe"
	// toastApp is PowerShell's own id, as a toast must come from a registered program.
	toastApp = `'{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'`

	toastManager = "[Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]"
	showToast    = `$manager = ` + toastManager + `
$xml = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]::new()
$xml.LoadXml(%s)
$toast = [Windows.UI.Notifications.ToastNotification]::new($xml)
$toast.Group = 'flocktop'
$toast.Tag = %s
$manager::CreateToastNotifier(` + toastApp + `).Show($toast)`
	removeToast = toastManager + `::History.Remove(%s, 'flocktop', ` + toastApp + `)`
)

// toast is the Windows desktop.
type toast struct{}

func (toast) probe(context.Context) (string, error) { return "Windows toast", nil }

func (toast) send(ctx context.Context, a Alert, _ string) (tag string, err error) {
	document := `<toast><visual><binding template="ToastGeneric"><text>` + escapeAngles(a.Title) + "</text><text>" +
		escapeAngles(a.Body) + "</text></binding></visual></toast>"
	if tag = tagOf(a.Key); a.Key == "" {
		tag = tagOf(a.Title)
	}
	return tag, runPowerShell(ctx, fmt.Sprintf(showToast, powerShellText(document), powerShellText(tag)))
}

func (toast) withdraw(ctx context.Context, tag string) error {
	return runPowerShell(ctx, fmt.Sprintf(removeToast, powerShellText(tag)))
}

// tagOf shortens a key to the 16 plain characters that every desktop takes.
func tagOf(key string) string {
	sum := fnv.New64a()
	sum.Write([]byte(key))
	return fmt.Sprintf("%016x", sum.Sum64())
}

// powerShellText is an expression for a text. It is not quoted, as PowerShell takes five characters for a quote.
func powerShellText(s string) string {
	return "([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('" + base64.StdEncoding.EncodeToString([]byte(s)) + "')))"
}

func runPowerShell(ctx context.Context, script string) error {
	var wide []byte
	for _, unit := range utf16.Encode([]rune("$ErrorActionPreference = 'Stop'\n" + script)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	return run(ctx, program(ctx, powerShell, "-NoProfile", "-NonInteractive", "-EncodedCommand", base64.StdEncoding.EncodeToString(wide)))
}
