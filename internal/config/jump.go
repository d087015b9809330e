package config

// Jump is how a session is brought to the front.
type Jump struct{}

func (*Jump) setDefaults() {}

func (*Jump) check() ([]string, error) { return nil, nil }
