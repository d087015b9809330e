package proc

import "io"

// ownDialect takes start times from /proc, as ps does. What ps prints of them moves with the
// clock, and could not be compared with those that hooks, agents and earlier runs have stored.
func ownDialect() (dialect, error) {
	native, err := Native()
	if err != nil {
		return dialect{}, err
	}
	return dialect{
		ps: "ps", lsof: "lsof", withEnv: "e", locale: "C.UTF-8", domain: native.Domain(), closer: native.(io.Closer),
		cell: func(stat Stat) (Cell, error) { return native.Cell(stat.PID) },
		settle: func(stat *Stat) error {
			exact, err := native.Stat(stat.PID)
			stat.Start, stat.StartedAt = exact.Start, exact.StartedAt
			return err
		},
	}, nil
}
