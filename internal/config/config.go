// Package config reads config.toml. Every setting is optional.
package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/lang"
)

// Config is the user's settings, over the defaults.
type Config struct {
	Language string            `json:"language" toml:"language"`
	Colors   map[string]string `json:"colors" toml:"colors"`
	Board    Board             `json:"board"  toml:"board"`
	Jump     Jump              `json:"jump" toml:"jump"`
	Notify   Notify            `json:"notify" toml:"notify"`
	Kill     Kill              `json:"kill" toml:"kill"`
	Hooks    Hooks             `json:"hooks" toml:"hooks"`
	Web      Web               `json:"web" toml:"web"`
	Fleet    Fleet             `json:"fleet" toml:"fleet"`
	Agents   map[string]Agent  `json:"agents" toml:"agents"`
	Hosts    map[string]Host   `json:"hosts" toml:"hosts"`
	Prices   []Price           `json:"prices" toml:"prices"`
}

// Board is the settings of the live board.
type Board struct {
	Sort  string `json:"sort"  toml:"sort"`
	Theme string `json:"theme" toml:"theme"`
	Mouse bool   `json:"mouse" toml:"mouse"`
}

// Choices are the values that other packages allow. The first of a list is its default.
type Choices struct {
	Sorts      []string
	Themes     []string
	Agents     func() map[string]AgentKind // the built-in ones
	CheckColor func(role, color string) error
	// RunsScripts reports whether a program is an interpreter or a shell.
	RunsScripts func(program string) bool
}

// section is a table of settings that has a file of its own. Its fields' comment tags explain them to the user.
type section interface {
	setDefaults()
	// check returns the first key within it whose value is not allowed.
	check() (key []string, err error)
}

type namedSection struct {
	name string
	section
}

func (c *Config) sections() []namedSection {
	return []namedSection{{"jump", &c.Jump}, {"notify", &c.Notify}, {"hooks", &c.Hooks}, {"kill", &c.Kill}, {"web", &c.Web}, {"fleet", &c.Fleet}}
}

// Path returns the settings file of a config folder.
func Path(folder string) string { return filepath.Join(folder, "config.toml") }

// Defaults returns the settings without a file.
func Defaults(choices Choices) Config {
	c := Config{
		Language: lang.Auto, Colors: map[string]string{},
		Board: Board{Sort: choices.Sorts[0], Theme: choices.Themes[0], Mouse: true}, Agents: map[string]Agent{}, Hosts: map[string]Host{},
	}
	for _, s := range c.sections() {
		s.setDefaults()
	}
	return c
}

// Load reads a settings file, which need not exist. A leading ~ in a folder is userHome.
func Load(path, userHome string, choices Choices) (Config, error) {
	data, err := files.Read(path)
	if files.Missing(err) {
		return Defaults(choices), nil
	}
	if err != nil {
		return Defaults(choices), err
	}
	return newDocument(path, data).load(userHome, choices)
}

func (d document) load(userHome string, choices Choices) (Config, error) {
	c := Defaults(choices)
	if err := d.decode(&c); err != nil {
		return Defaults(choices), err
	}
	if key, err := c.check(userHome, choices); err != nil {
		return Defaults(choices), d.mistakeAt(key, err.Error())
	}
	return c, nil
}

// check makes folders absolute, and returns the first key whose value is not allowed.
func (c *Config) check(userHome string, choices Choices) (key []string, err error) {
	if err := oneOf(c.Board.Sort, choices.Sorts); err != nil {
		return []string{"board", "sort"}, err
	}
	if err := oneOf(c.Board.Theme, choices.Themes); err != nil {
		return []string{"board", "theme"}, err
	}
	if key, err := c.checkStyle(choices); err != nil {
		return key, err
	}
	if key, err := c.checkHosts(); err != nil {
		return key, err
	}
	if err := c.checkPrices(); err != nil {
		return []string{"prices"}, err
	}
	for _, s := range c.sections() {
		if key, err := s.check(); err != nil {
			return append([]string{s.name}, key...), err
		}
	}
	if key, err := c.Fleet.checkFiles(userHome); err != nil {
		return key, err
	}
	return c.checkAgents(userHome, choices)
}

// fullPath resolves a leading ~, and reports whether the path is then absolute.
func fullPath(path, userHome string) (string, bool) {
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); inHome {
		path = filepath.Join(userHome, rest)
	}
	return filepath.Clean(path), filepath.IsAbs(path)
}

func oneOf(value string, allowed []string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%q is not one of: %s", value, strings.Join(allowed, ", "))
}
