package config

import "errors"

// Kill is how leftovers are ended.
type Kill struct {
	GraceSeconds float64 `json:"grace_seconds" toml:"grace_seconds" comment:"how long a process has after TERM, before it gets KILL"`
}

func (k *Kill) setDefaults() { k.GraceSeconds = 2 }

func (k *Kill) check() ([]string, error) {
	if k.GraceSeconds >= 0 && k.GraceSeconds <= 600 {
		return nil, nil
	}
	return []string{"grace_seconds"}, errors.New("must be between 0 and 600")
}
