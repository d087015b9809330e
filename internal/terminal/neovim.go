package terminal

import (
	"context"
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// neovim is Neovim's :terminal. A pane is a channel, whose id is never used again.
type neovim struct{}

func (neovim) Kind() string { return "neovim" }

func (neovim) Markers() []string { return []string{"NVIM", "NVIM_LISTEN_ADDRESS"} }

func (n neovim) Servers(p *proc.Process) []string { return serverIn(p, "nvim", n.Markers()...) }

const (
	nvimList = `
local panes = {}
for _, c in ipairs(vim.api.nvim_list_chans()) do
  if c.pty and c.buffer and vim.api.nvim_buf_is_loaded(c.buffer) and vim.fn.jobwait({c.id}, 0)[1] == -1 then
    table.insert(panes, {id = c.id, tty = c.pty, buffer = c.buffer,
      title = vim.fn.getbufvar(c.buffer, 'term_title'), active = c.buffer == vim.api.nvim_get_current_buf()})
  end
end
return vim.fn.json_encode(panes)`

	nvimPane = `
local id, text = ...
local buffer = assert(vim.api.nvim_get_chan_info(tonumber(id)).buffer, 'that terminal is gone')
local window = vim.fn.win_findbuf(buffer)[1]
`
	// The buffer ends with the screen, after the scrollback.
	nvimRead = nvimPane + `
local height = window and vim.api.nvim_win_get_height(window) or vim.o.lines
return table.concat(vim.api.nvim_buf_get_lines(buffer, -height - 1, -1, false), '\n') .. '\n'`

	nvimFocus = nvimPane + `
if window then vim.api.nvim_set_current_win(window) else vim.cmd('tab sbuffer ' .. buffer) end
vim.cmd('startinsert')
return ''`

	// A channel leads to the program, whatever mode the editor is in.
	nvimWrite = nvimPane + `
vim.api.nvim_chan_send(tonumber(id), text)
return ''`
)

func (n neovim) Panes(ctx context.Context, socket string) ([]Pane, error) {
	listing, err := runLua(ctx, socket, nvimList)
	if err != nil {
		return nil, unlessGone(err)
	}
	var channels []struct {
		ID     int    `json:"id"`
		TTY    string `json:"tty"`
		Buffer int    `json:"buffer"`
		Title  string `json:"title"`
		Active bool   `json:"active"`
	}
	err = decode("Neovim", []byte(listing), &channels)
	var panes []Pane
	for _, c := range channels {
		panes = append(panes, Pane{Title: c.Title, Active: c.Active, Terminal: board.Terminal{
			Kind: n.Kind(), Address: socket, Pane: strconv.Itoa(c.ID), Location: "nvim:" + strconv.Itoa(c.Buffer), TTY: c.TTY, Typable: true,
		}})
	}
	return panes, err
}

func (neovim) Read(ctx context.Context, pane board.Terminal) (string, error) {
	return runLua(ctx, pane.Address, nvimRead, pane.Pane)
}

func (neovim) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	_, err := runLua(ctx, pane.Address, nvimFocus, pane.Pane)
	return Focused{}, err
}

// clients returns the editor's interface, which since 0.9 is the parent of the
// process that makes the ttys. A graphical one is followed to its window.
func (neovim) clients(at layer, _ *proc.Table) []*proc.Process {
	if parent := at.maker.Parent(); isNamed(parent, "nvim") && at.maker.TTY == "" {
		return []*proc.Process{parent}
	}
	return []*proc.Process{at.maker}
}

func (n neovim) Press(ctx context.Context, pane board.Terminal, key Key) error {
	return n.typist(ctx, pane).press(key)
}

func (n neovim) Paste(ctx context.Context, pane board.Terminal, text string) error {
	return n.typist(ctx, pane).paste(text)
}

func (neovim) typist(ctx context.Context, pane board.Terminal) rawTypist {
	return func(bytes string) error {
		// At a prompt the editor queues calls, and would type long after we gave up.
		if _, err := runLua(ctx, pane.Address, "return ''"); err != nil {
			return err
		}
		_, err := runLua(ctx, pane.Address, nvimWrite, pane.Pane, bytes)
		return err
	}
}
