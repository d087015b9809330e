// Command prices brings the embedded price table up to date with the npm package
// @earendil-works/pi-ai. Run it from the repository's root, and read the diff.
//
// It never removes or rewrites a row, since old responses keep their old prices:
// it adds the models that are new, and a new period for a price that has changed.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"time"
)

func main() {
	path := flag.String("table", "internal/usage/prices.txt", "the `file` to update")
	version := flag.String("version", "latest", "the `version` of "+sourcePackage)
	since := flag.String("since", time.Now().UTC().Format(time.DateOnly), "the `date` from which a changed price applies")
	flag.Parse()
	log.SetFlags(0)
	if err := refresh(*path, *version, *since); err != nil {
		log.Fatal("prices: ", err)
	}
}

func refresh(path, version, since string) error {
	if _, err := time.Parse(time.DateOnly, since); err != nil {
		return fmt.Errorf("-since %q is not a date such as 2026-12-01", since)
	}
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	table, err := parseTable(string(before))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	offers, name, err := fetch(context.Background(), version)
	if err != nil {
		return err
	}
	log.Printf("%s has %d models", name, len(offers))
	for _, offer := range offers {
		if change := table.take(offer, since); change != "" {
			fmt.Println(offer[0].model+":", change)
		}
	}
	return os.WriteFile(path, []byte(table.String()), 0o600)
}
