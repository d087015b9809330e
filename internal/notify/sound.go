package notify

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// sound plays the user's file, or else the system's own.
type sound struct{ file string }

type player struct{ name, systemSound string }

func (s sound) choose() (name, file string, err error) {
	const freedesktop = "/usr/share/sounds/freedesktop/stereo/message.oga"
	players := []player{
		{"afplay", "/System/Library/Sounds/Glass.aiff"}, {"paplay", freedesktop}, {"pw-play", freedesktop}, {powerShell, ""},
	}
	if strings.HasSuffix(strings.ToLower(s.file), ".wav") { // it plays any other format as noise
		players = append(players, player{name: "aplay"})
	}
	at := slices.IndexFunc(players, func(p player) bool { return installed(p.name) })
	if at < 0 {
		return "", "", absentError("no player: install paplay or pw-play, or aplay for a .wav file")
	}
	if file = cmp.Or(s.file, players[at].systemSound); file != "" {
		if _, err := os.Stat(file); err != nil {
			return "", "", fmt.Errorf("set sound_file to a file that exists: %w", err)
		}
	}
	return players[at].name, file, nil
}

func (s sound) probe(context.Context) (string, error) {
	name, file, err := s.choose()
	return join(" ", name, file), err
}

func (s sound) send(ctx context.Context, _ Alert, _ string) (string, error) {
	switch name, file, err := s.choose(); {
	case err != nil:
		return "", err
	case name != powerShell:
		return "", run(ctx, program(ctx, name, file))
	case file == "": // Play returns at once, and the sound would end with the process
		return "", runPowerShell(ctx, "[System.Media.SystemSounds]::Asterisk.Play(); Start-Sleep 1")
	default:
		return "", runPowerShell(ctx, "(New-Object System.Media.SoundPlayer "+powerShellText(file)+").PlaySync()")
	}
}
