package demo

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func minutesBefore(start time.Time) func(int) time.Time {
	return func(minutes int) time.Time { return start.Add(-time.Duration(minutes)*time.Minute - 5*time.Second) }
}

func waiting(start time.Time) []board.Session {
	ago := minutesBefore(start)
	return []board.Session{{
		ID: "claude:1e829dc7-41fa-4678-9619-53bafb253828", Agent: "claude", PID: 41872, Terminal: pane("work", 2, 3),
		State: board.Waiting, Reason: board.Permission, Since: ago(4), StartedAt: ago(52),
		Project: "api", Branch: "auth", Title: "Fix the login loop",
		Prompt: permission("Edit: auth/session.go",
			" func (s *Store) Refresh(token Token) error {\n"+
				"-\tif token.Expires.Before(time.Now()) {\n"+
				"+\tif token.Expires.Add(clockSkew).Before(s.now()) {\n"+
				" \t\treturn ErrExpired\n"+
				" \t}"),
		LastPrompt: "Some users are sent back to the login page straight after signing in. Find out why and fix it.",
		LastReply:  "The token is checked against a clock that can run ahead of the issuer's. I'll allow for the skew.",
		LastAction: "Edit: auth/session.go", Todo: &board.Todo{Done: 2, Total: 5},
		Usage: usage(2_840_000, 2.10), Context: window(62, 200_000), CPUPercent: new(0.4), RSSBytes: megabytes(291),
		Processes: []board.Process{process(41990, 41872, "gopls serve", 0.1, 118)},
		Subagents: []board.Subagent{
			{ID: "a41c", Name: "Explore", Task: "Find where sessions are refreshed", State: board.Ended, Outcome: board.Completed, Usage: usage(310_000, 0.14)},
		},
	}, {
		ID: "codex:019b52a1-77c0-7d42-9e15-b3a8c25f60d9", Agent: "codex", PID: 44310, Terminal: pane("work", 4, 7),
		State: board.Waiting, Reason: board.Question, Since: ago(1), StartedAt: ago(14),
		Project: "web", Branch: "main", Title: "Add checkout tests",
		Prompt: question("Which database should the tests use?",
			"Postgres in a container: As in production; needs Docker", "SQLite in memory: The fastest", "The shared staging database: Runs cannot overlap"),
		LastPrompt: "Add end-to-end tests for the checkout flow.", LastAction: "Shell: ls tests/",
		Usage: usage(420_000, 0.31), Context: window(18, 258_400), CPUPercent: new(0.2), RSSBytes: megabytes(96),
	}}
}

func working(start time.Time) []board.Session {
	ago := minutesBefore(start)
	return []board.Session{{
		ID: "claude:7b03f5e2-9c1d-4a86-8f47-d2e61c90a4b7", Agent: "claude", PID: 40215, Terminal: pane("work", 1, 1),
		State: board.Working, Reason: board.Subagents, Since: ago(12), StartedAt: ago(134),
		Project: "api", Branch: "billing", Title: "Prorate plan changes",
		LastPrompt: "When a customer changes plan in the middle of a month, charge only for the days that remain.",
		LastReply:  "Upgrades are prorated now. Two subagents are on the downgrade path and the migration while I update the invoice.",
		LastAction: "Edit: invoice.go", Todo: &board.Todo{Done: 4, Total: 7},
		Usage: usage(9_620_000, 7.45), Context: window(81, 200_000), CPUPercent: new(118.0), RSSBytes: megabytes(874),
		Processes: []board.Process{
			process(40388, 40215, "gopls serve", 3, 212),
			process(53102, 40215, "bash -c go test ./billing/...", 0, 4),
			process(53104, 53102, "go test ./billing/...", 22, 88),
			process(53171, 53104, "billing.test -test.timeout=10m", 81, 196),
		},
		Subagents: []board.Subagent{
			{ID: "a7e1", Name: "Explore", Task: "Find every caller of Invoice.Total", State: board.Ended, Outcome: board.Completed, Usage: usage(640_000, 0.29)},
			{ID: "a9b4", Name: "general-purpose", Task: "Credit unused days on a downgrade", State: board.Working, Usage: usage(1_900_000, 1.62), Subagents: []board.Subagent{
				{ID: "ac22", Name: "Explore", Task: "Check how refunds are rounded", State: board.Ended, Outcome: board.Completed, Usage: usage(210_000, 0.09)},
				{ID: "ac58", Name: "test-runner", Task: "Run the tests against the payment sandbox", State: board.Ended, Outcome: board.Failed, Usage: usage(48_000, 0.03)},
			}},
			{ID: "ad07", Name: "general-purpose", Task: "Write the migration for credit notes", State: board.Working, Usage: usage(780_000, 0.71)},
		},
	}, {
		ID: "gemini:c58a20d6-3e7f-4b19-a0c3-18f4e7b2d95c", Agent: "gemini", PID: 47733, Terminal: pane("docs", 1, 12),
		State: board.Working, Reason: board.Tool, Since: ago(2), StartedAt: ago(9), Model: "gemini-3-pro",
		Project: "docs", Branch: "links", Title: "Fix dead links",
		LastPrompt: "Find the dead links in the manual and fix the ones that have an obvious new address.",
		LastReply:  "Fixed 14 of 17. Rebuilding the site to check them.", LastAction: "Shell: npm run build",
		Usage: usage(190_000, 0.12), Context: window(9, 1_000_000), CPUPercent: new(64.0), RSSBytes: megabytes(603),
		Processes: []board.Process{
			process(47901, 47733, "npm run dev", 0, 58),
			process(47925, 47901, "node vite", 2, 131, 5173),
			process(48260, 47733, "npm run build", 57, 204),
		},
	}, {
		ID: "codex:019b5288-e4b9-7f05-a6d1-40c7f3e82b16", Agent: "codex",
		State: board.Working, Reason: board.Model, Since: ago(31), StartedAt: ago(31),
		Project: "search", Branch: "index", Title: "Speed up indexing",
		Setup:      board.Setup{Mode: board.Known("never, danger-full-access"), ApprovalsOff: true},
		Health:     []board.Concern{{Kind: board.Silent, Level: board.Warning, Since: ago(4)}},
		LastPrompt: "Indexing takes 40 minutes. Profile it and get it under 10.",
		LastReply:  "Two thirds of the time goes to reopening segments. Trying a shared reader.", LastAction: "Shell: cargo bench",
		Usage: usage(3_470_000, 2.86), Context: window(54, 258_400), CPUPercent: new(6.0), RSSBytes: megabytes(74),
	}}
}

func resting(start time.Time) []board.Session {
	ago := minutesBefore(start)
	return []board.Session{{
		ID: "claude:52d9e8b1-06ac-4f3e-b7d8-9a31c6f0e274", Agent: "claude", PID: 42561, Terminal: pane("work", 3, 5),
		State: board.Idle, Reason: board.Done, Unseen: true, Since: ago(9), StartedAt: ago(71),
		Project: "cli", Branch: "flags", Title: "Parse --since",
		LastPrompt: "Let --since take durations such as 7d as well as dates.",
		LastReply:  "All 212 tests pass.\n\n--since now takes 90m, 7d, yesterday and ISO dates. An ambiguous date such as 01/02 is refused, with the reason.",
		LastAction: "Bash: go test ./...", Todo: &board.Todo{Done: 4, Total: 4},
		Usage: usage(4_050_000, 3.14), Context: window(44, 200_000), CPUPercent: new(0.1), RSSBytes: megabytes(188),
	}, {
		ID: "copilot:e1f7340c-b825-49d0-8c6e-7d5a02b9f3e8", Agent: "copilot", PID: 38104, Terminal: pane("app", 1, 15), Link: board.Inferred,
		State: board.Idle, Reason: board.Asked, Since: ago(47), StartedAt: ago(190), Model: "claude-sonnet-5",
		Project: "mobile", Branch: "i18n", Title: "設定画面を翻訳",
		LastPrompt: "設定画面を日本語に翻訳してください。", LastReply: "Shall I translate the error messages too?", LastAction: "Write: locales/ja.json",
		Usage: usage(5_200_000, 1.92), Context: window(92, 200_000), CPUPercent: new(0.1), RSSBytes: megabytes(214),
	}, {
		ID: "opencode:ses_4ae0fa5ecffe7Qx2d17a6c043", Agent: "opencode", PID: 30977, Terminal: pane("ops", 2, 18),
		State: board.Idle, Reason: board.Done, Since: ago(3100), StartedAt: ago(3160), Model: "gpt-5.5",
		Project: "deploy", Branch: "main", Title: "Pin base images",
		LastPrompt: "Pin every base image to a digest.", LastReply: "Pinned all 11 images.", LastAction: "Shell: git diff --stat",
		Usage: usage(760_000, 0.64), Context: window(27, 258_400), CPUPercent: new(0.0), RSSBytes: megabytes(382),
	}, {
		ID: "claude:pid-29410", Agent: "claude", PID: 29410, Terminal: &board.Terminal{TTY: "/dev/pts/9"}, Link: board.Ambiguous,
		State: board.Unknown, Since: ago(322), StartedAt: ago(322), Project: "scratch", CPUPercent: new(0.0), RSSBytes: megabytes(139),
	}}
}

func ended(start time.Time) []board.Session {
	ago := minutesBefore(start)
	return []board.Session{{
		ID: "claude:9ac46b38-d170-42e5-93fb-05e8b7c1d62a", Agent: "claude",
		State: board.Ended, Reason: board.Exited, Since: ago(95), StartedAt: ago(160),
		Project: "api", Branch: "main", Title: "Upgrade the router",
		LastPrompt: "Upgrade the router to its next major version.", LastReply: "Upgraded, and the old middleware is gone.",
		Usage: usage(3_300_000, 2.57), Context: window(58, 200_000),
	}, {
		ID: "codex:019b5034-c2f8-71b6-bd09-7f46a3d05e91", Agent: "codex",
		State: board.Ended, Reason: board.Crashed, Since: ago(410), StartedAt: ago(445),
		Project: "web", Branch: "images", Title: "Resize thumbnails",
		LastPrompt: "Regenerate every thumbnail at twice the size.", LastAction: "Shell: node scripts/resize.js",
		Usage: usage(510_000, 0.44), Context: window(21, 258_400),
	}}
}

const samplePlan = `Plan: Test the checkout from the basket to the receipt

## Set-up
- Start the database once for the run, and give each test a schema of its own.
- Seed three products, one of them out of stock, and a customer with a saved card.
- Put a recording of the payment service behind PAYMENTS_URL.

## Tests
1. A guest buys one product, and gets a receipt by mail.
2. A customer pays with the saved card.
3. A declined card keeps the basket, and says why.
4. The last item sells out between the basket and the payment.
5. A double click on Pay charges once.
6. A discount code that has expired is refused.

## CI
- Run them after the unit tests, in two shards.
- Keep the trace and a screenshot of each failure.

## Left out
- Refunds, which have tests of their own.
- Any call to the real payment service.`
