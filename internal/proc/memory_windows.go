package proc

import "golang.org/x/sys/windows"

// Args asks the kernel first, which also tells of a process that runs as administrator.
func (n *nt) Args(pid int) ([]string, error) {
	line, err := withProcess(pid, 0, func(process windows.Handle) ([]byte, error) {
		data, err := n.queryProcess(process, windows.ProcessCommandLineInformation)
		if err != nil {
			return nil, err
		}
		if line, ok := ntSpanAt(data, 0, 8).within(data, addressOf(data)); ok {
			return line, nil
		}
		return nil, errNTLayout
	})
	if err != nil {
		line, err = readParameter(pid, func(p *ntParameters) ntSpan { return p.commandLine })
	}
	return splitCommandLine(ntText(line)), err
}

func (*nt) Environ(pid int) ([]byte, error) {
	block, err := readParameter(pid, func(p *ntParameters) ntSpan { return p.environment })
	return parseNTEnviron(block), err
}

func (*nt) Cwd(pid int) (string, error) {
	folder, err := readParameter(pid, func(p *ntParameters) ntSpan { return p.folder })
	return ntPath(ntText(folder)), err
}

func readParameter(pid int, which func(*ntParameters) ntSpan) ([]byte, error) {
	return withProcess(pid, windows.PROCESS_VM_READ, func(process windows.Handle) ([]byte, error) {
		parameters, err := parametersOf(process)
		if err != nil {
			return nil, err
		}
		return readMemory(process, which(&parameters))
	})
}

// parametersOf reads a 32-bit process's own copy: the 64-bit one does not follow its changes.
func parametersOf(process windows.Handle) (ntParameters, error) {
	peb, _ := ask[uint64](process, windows.ProcessWow64Information)
	layout := ntLayoutFor(peb == 0)
	if peb == 0 {
		basic, err := basicsOf(process)
		if err != nil {
			return ntParameters{}, err
		}
		peb = basic.peb
	}
	pointer, err := readMemory(process, ntSpan{peb + uint64(layout.inPEB), uint64(layout.word)})
	if err != nil {
		return ntParameters{}, err
	}
	data, err := readMemory(process, ntSpan{ntWord(pointer, 0, layout.word), uint64(layout.size())})
	if err != nil {
		return ntParameters{}, err
	}
	return layout.parse(data), nil
}

func readMemory(process windows.Handle, span ntSpan) ([]byte, error) {
	const most = 4 << 20 // the size is the process's own word
	if span.size == 0 || span.size > most {
		return nil, errNTLayout
	}
	data := make([]byte, span.size)
	if err := windows.ReadProcessMemory(process, uintptr(span.address), &data[0], uintptr(span.size), nil); err != nil {
		return nil, err
	}
	return data, nil
}
