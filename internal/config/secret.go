package config

import (
	"errors"
	"strings"
)

// Secret is a setting that is never printed. It is a struct, as the TOML library would print any kind of string.
type Secret struct{ value string }

// NewSecret hides a value.
func NewSecret(value string) Secret { return Secret{value} }

// Reveal returns the value, for the one place that needs it.
func (s Secret) Reveal() string { return s.value }

// Equal compares the values.
func (s Secret) Equal(other Secret) bool { return s == other }

const hidden = "(hidden)"

func (s Secret) String() string {
	if s.value == "" {
		return ""
	}
	return hidden
}

// MarshalText keeps it out of JSON and TOML.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads it from the settings.
func (s *Secret) UnmarshalText(text []byte) error {
	s.value = string(text)
	return nil
}

// check drops the blanks that come with a pasted value. No error may quote it.
func (s *Secret) check(valid func(string) error) error {
	switch s.value = strings.TrimSpace(s.value); s.value {
	case "":
		return nil
	case hidden:
		return errors.New("is what `flocktop config` prints in place of a secret; put the real value here")
	}
	return valid(s.value)
}
