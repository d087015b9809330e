package proc

func ownDialect() (dialect, error) {
	return dialect{
		ps: "/bin/ps", lsof: "/usr/sbin/lsof", withEnv: "-E", locale: "UTF-8", hides: true, domain: Domain{Namespace: macosDomain},
		lsofFlags: []string{"-b"}, // makes no call that could block
		settle:    func(*Stat) error { return nil },
		cell: func(stat Stat) (Cell, error) {
			listing, err := launchdJobs()
			if err != nil {
				return Cell{}, err
			}
			return launchdCell(listing, stat)
		},
	}, nil
}
