package demo

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// script is what a sample did, besides what its row tells.
type script struct {
	earlier []board.Entry // whole turns
	steps   []board.Entry // of the last turn
	todo    []string

	asked, result string // of a subagent
}

func told(words string) board.Entry { return board.Entry{Kind: board.EntryPrompt, Text: words} }

func said(words string) board.Entry { return board.Entry{Kind: board.EntryReply, Text: words} }

func call(tool, what string) board.Entry {
	return board.Entry{Kind: board.EntryCall, Text: tool + ": " + what, Call: &board.ToolCall{Tool: tool, Status: board.CallDone}}
}

func ran(command string, exit int, seconds float64, output string) board.Entry {
	e := call("Shell", command)
	e.Took, e.Call.Command, e.Call.ExitCode, e.Call.Output = time.Duration(seconds*float64(time.Second)), command, &exit, output
	if exit != 0 {
		e.Call.Status = board.CallFailed
	}
	return e
}

func leftRunning(command string) board.Entry {
	e := call("Shell", command)
	e.Call.Command, e.Call.Background, e.Call.Status = command, true, board.CallBackground
	return e
}

func edited(path string, added, removed int) board.Entry {
	e, change := call("Edit", path), board.FileModified
	if removed == 0 {
		e, change = call("Write", path), board.FileAdded
	}
	e.Call.Files = []board.FileChange{{Path: path, Change: change, Added: added, Removed: removed}}
	return e
}

// scriptOf goes by a session's title or a subagent's task.
func scriptOf(title string) script {
	type steps = []board.Entry
	return map[string]script{
		"Fix the login loop": {
			steps: steps{
				call("Agent", "Find where sessions are refreshed"), call("Read", "auth/session.go"), edited("auth/skew_test.go", 41, 0),
				ran("go test ./auth -run Skew", 1, 2.4, "--- FAIL: TestSkew (0.00s)\n    skew_test.go:33: a token issued 2s ago: expired\nFAIL"),
			},
			todo: []string{"Find where sessions are refreshed", "Reproduce the loop in a test", "Allow for clock skew", "Run all the tests", "Note it in the changelog"},
		},
		"Add checkout tests": {steps: steps{call("Read", "package.json"), ran("ls tests/", 0, 0, "cart.spec.ts\nsearch.spec.ts")}},
		"Prorate plan changes": {
			earlier: steps{
				told("How is a change of plan billed today?"), call("Read", "billing/plan.go"), call("Read", "billing/invoice.go"),
				ran("git log --oneline -3 billing/", 0, 0, "8c1f2ab Round tax per line\n41d09e7 Add yearly plans\nb77a310 Send receipts by mail"),
				said("The new plan is charged in full on the day of the change, and nothing is credited for the old one. A customer who upgrades on the 28th pays for that month twice."),
				{Kind: board.EntryTurnEnd, Took: 41 * time.Second},
			},
			steps: steps{
				said("I'll start with upgrades, and have the callers of Invoice.Total found meanwhile."),
				call("Agent", "Find every caller of Invoice.Total"), edited("billing/prorate.go", 84, 0), edited("billing/prorate_test.go", 126, 0),
				ran("go test ./billing -run Prorate", 1, 6.1, "--- FAIL: TestProrate/february (0.00s)\n    prorate_test.go:58: got 1607, want 1554\nFAIL"),
				said("February is taken to have 30 days. Using the length of the billing period instead."),
				edited("billing/prorate.go", 9, 6), edited("billing/plan.go", 22, 14), ran("go test ./billing -run Prorate", 0, 5.8, "ok  \tapi/billing\t0.412s"),
				{Kind: board.EntryCompaction},
				call("Agent", "Credit unused days on a downgrade"), call("Agent", "Write the migration for credit notes"), leftRunning("go test ./billing/..."),
			},
			todo: []string{
				"Find every caller of Invoice.Total", "Work out the days that remain", "Prorate upgrades", "Test short months and leap years",
				"Show the credit on the invoice", "Credit unused days on a downgrade", "Write the migration",
			},
		},
		"Fix dead links": {steps: steps{
			leftRunning("npm run dev"), ran("npx linkinator docs", 1, 38, "17 of 1,204 links are broken"), edited("docs/install.md", 9, 9), edited("docs/api.md", 5, 5),
			ran("npm run build", 1, 21, "docs/api.md:212: no such anchor: #paging"),
		}},
		"Speed up indexing": {steps: steps{ran("cargo flamegraph --bench index", 0, 412, "writing flamegraph to \"flamegraph.svg\""), edited("src/segment.rs", 48, 31)}},
		"Split the VPC":     {steps: steps{edited("network/subnets.tf", 63, 0), edited("database/main.tf", 4, 2), ran("terraform fmt", 0, 0.3, "")}},
		"Parse --since": {
			steps: steps{edited("when/parse.go", 112, 0), edited("cmd/list.go", 8, 15), edited("README.md", 11, 2), ran("go test ./...", 0, 14, "ok  \tcli/cmd\t1.9s\nok  \tcli/when\t0.1s")},
			todo:  []string{"Parse durations", "Refuse ambiguous dates", "Use it for --since", "Update the README"},
		},
		"設定画面を翻訳":            {steps: steps{call("Read", "locales/en.json"), edited("locales/ja.json", 148, 0)}},
		"Pin base images":    {steps: steps{edited("Dockerfile", 3, 3), edited("compose.yaml", 8, 8), ran("git diff --stat", 0, 0, " 2 files changed, 11 insertions(+), 11 deletions(-)")}},
		"Upgrade the router": {steps: steps{edited("go.mod", 1, 1), edited("server/routes.go", 37, 64), ran("go test ./...", 0, 19, "ok  \tapi/server\t3.2s")}},
		"Resize thumbnails":  {steps: steps{edited("scripts/resize.js", 52, 0), ran("node scripts/resize.js", 137, 1260, "Killed")}},

		"Find where sessions are refreshed": {
			asked: "List every place that refreshes or expires a session.", steps: steps{call("Grep", "Refresh("), call("Read", "auth/session.go")},
			result: "Only Store.Refresh, in auth/session.go. It compares with the local clock.",
		},
		"Find every caller of Invoice.Total": {
			asked: "List the callers of Invoice.Total, and say which assume a whole month.", steps: steps{call("Grep", ".Total()"), call("Read", "report/revenue.go")},
			result: "Nine callers. Two assume a whole month: report/revenue.go and mail/receipt.go.",
		},
		"Credit unused days on a downgrade": {
			asked: "On a downgrade, credit the unused days of the dearer plan. Round as refunds do.",
			steps: steps{call("Agent", "Check how refunds are rounded"), edited("billing/credit.go", 67, 0), call("Agent", "Run the tests against the payment sandbox"),
				said("The sandbox is down, so I am testing against the recording instead.")},
		},
		"Check how refunds are rounded": {
			asked: "How are refunds rounded, and where?", steps: steps{call("Read", "billing/refund.go")}, result: "Half to even, per line, in money.Round.",
		},
		"Run the tests against the payment sandbox": {
			asked: "Run the credit tests against the payment sandbox.", steps: steps{ran("make test-sandbox", 2, 30, "sandbox: 503 Service Unavailable")},
			result: "No test ran: the sandbox answers 503.",
		},
		"Write the migration for credit notes": {
			asked: "Add a credit_notes table, with a migration that can be undone.", steps: steps{edited("migrations/0042_credit_notes.sql", 28, 0)},
		},
	}[title]
}
