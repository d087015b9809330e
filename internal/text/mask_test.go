package text

import (
	"strings"
	"testing"
)

// Secrets are put together at run time, so that no scanner takes them for real.
func TestMaskHides(t *testing.T) {
	fake := strings.Repeat("fake0", 5)
	for _, tc := range []struct{ around, secret string }{
		{"API_TOKEN=§ make", "x"},
		{"PGPASSWORD='§' psql", "fake(1),2"},
		{"run --api-key=§ --verbose", fake},
		{"run --token § --secret §", "x"},
		{"run --token  §", "x"},
		{`sh -c '` + strings.Repeat("true; ", 300) + `H="X-Api-Key: §"'`, fake},
		{`{"command": "` + strings.Repeat("true; ", 300) + `H=\"X-Api-Key: §\""}`, fake},
		{`A=1 OPTS="--token §" run "--secret" §`, "x"},
		{`BODY='{"token": "§"}' run`, "x"},
		{"run --token \\\n\t§", "x"},
		{`run --password "§"`, "fake"},
		{"DB_PASS=§", "!fake"},
		{"DB_PASS=§", "+fake/1=="},
		{"run --password '§'", "éfake"},
		{"TOKEN=§;rm x", fake},
		{`{"apiKey": "§", "n": 1}`, "fake"},
		{`-d "{\"password\":\"§\"}"`, "fake"},
		{"curl -H 'X-Api-Key: §' host", fake},
		{"password: §", "f@ke0fake"},
		{`curl -H "Authorization: Bearer §" host`, fake},
		{"Authorization: Bearer §", "fk00." + fake},
		{"Authorization: Basic §", "FakeFakeFake"},
		{"authorization: token §", fake},
		{`{"Authorization": "Bearer §"}`, fake},
		{"send it as Bearer § please", fake},
		{"psql postgres://me:§@db/app", "f@ke"},
		{"redis://:§@cache", "fake"},
		{"curl -u me:§ host", "fake"},
		{`curl --user "ci.bot@example.com:§" host`, "fake"},
		{"curl --user=me:§ host", "fake"},
		{"The key is §, keep it.", "sk" + "-" + fake},
		{"https://§@example.com", "ghp" + "_" + fake},
		{"It sent §.", "ey" + "J" + fake + "." + fake + "." + fake},
	} {
		in := strings.ReplaceAll(tc.around, "§", tc.secret)
		if got, want := Mask(in), strings.ReplaceAll(tc.around, "§", masked); got != want {
			t.Errorf("Mask(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestMaskLeaves(t *testing.T) {
	for _, s := range []string{
		"", "the token: it expired", "Reset the password tomorrow", "Add a basic end-to-end test",
		"a basic OAuth2-style flow", "Use bearer authentication", "bearer token-based login", "if token == other",
		"--max-tokens 4096", "--no-password build", "--token --verbose", "--token-file secrets.txt",
		"TOKEN=$(cat file)", `TOKEN="$OTHER"`, "TOKEN=`cat file`", "TOKEN= make", "echo --token\nreboot",
		"SSH_KEY=~/.ssh/id", "APP_CREDENTIALS=/etc/app.json", `-H "Authorization: Bearer $GITHUB_TOKEN"`,
		"docker run -u 1000:1000 image", "git push -u origin a:b", "scan -u https://example.com",
		"http://localhost:3000/a@b", "ssh://git@example.com:22/repo", "sk-learn-compatible-estimators",
		"git show " + strings.Repeat("0a", 20),
	} {
		if got := Mask(s); got != s {
			t.Errorf("Mask(%q) = %q", s, got)
		}
	}
}

// The user approves what is shown, and each of these runs its last command.
func TestMaskNeverHidesACommand(t *testing.T) {
	for _, s := range []string{
		`A_TOKEN=""x rm -rf build`, `A_TOKEN=\"x rm -rf build`, `env "A_TOKEN="x rm -rf build`,
		`eval A_TOKEN="x rm -rf build"`, `A_TOKEN="x$(rm -rf build)"`, "A_TOKEN=x&&rm -rf build", "A_TOKEN=x\nrm -rf build",
		"X=--token rm -rf build", `eval "X=--token rm -rf build"`, ">--token rm -rf build", `X="a --token" rm -rf build`,
		`X=a\ --token rm -rf build`, `true;X="token": rm -rf build`,
	} {
		if got := Mask(s); !strings.Contains(got, "rm -rf build") {
			t.Errorf("Mask(%q) = %q", s, got)
		}
	}
}
