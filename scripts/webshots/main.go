//go:build linux

// Command webshots takes pictures of the web board. scripts/screenshot-web runs it.
//
//	webshots ADDRESS FOLDER NAME:WIDTHxHEIGHT:SCHEME[:CONTROL]...
//
// Each picture starts at the first view, and clicks the controls named.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/e2e/browser"
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: webshots ADDRESS FOLDER NAME:WIDTHxHEIGHT:SCHEME[:CONTROL]...")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(address, folder string, shots []string) error {
	tab, stop, err := browser.Start(context.Background())
	if err != nil {
		return err
	}
	defer stop()
	for _, shot := range shots {
		if failure := shoot(tab, address, folder, strings.Split(shot, ":")); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", shot, failure))
		}
	}
	if _, complaints := tab.Log(); len(complaints) > 0 {
		err = errors.Join(err, fmt.Errorf("the console has errors: %q", complaints))
	}
	return err
}

func shoot(tab *browser.Tab, address, folder string, words []string) error {
	if len(words) < 3 {
		return errors.New("want NAME:WIDTHxHEIGHT:SCHEME")
	}
	screen := browser.Screen{Scale: 2, Scheme: words[2]}
	if _, err := fmt.Sscanf(words[1], "%dx%d", &screen.Width, &screen.Height); err != nil {
		return err
	}
	if err := errors.Join(tab.Use(screen), tab.Open(address)); err != nil {
		return err
	}
	for _, name := range words[3:] {
		if err := patiently(func() error { return tab.Click(name) }); err != nil {
			return err
		}
	}
	if err := patiently(func() error { return tab.Do("settled") }); err != nil {
		return err
	}
	picture, err := tab.Picture()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, words[0]+".png"), picture, 0o600)
}

func patiently(try func() error) error {
	deadline := time.Now().Add(10 * time.Second)
	for {
		if err := try(); err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
