package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// row is a line of the table. A zero is written as "-".
type row struct {
	model, since                                         string
	above, input, output, read, write5m, write1h, window float64
}

func (r *row) numbers() []*float64 {
	return []*float64{&r.above, &r.input, &r.output, &r.read, &r.write5m, &r.write1h, &r.window}
}

func (r *row) String() string {
	line := fmt.Sprintf("%-21s %-11s", r.model, cmp.Or(r.since, "-"))
	for i, n := range r.numbers() {
		cell := "-"
		if *n != 0 {
			cell = strconv.FormatFloat(*n, 'f', -1, 64)
		}
		line += fmt.Sprintf(" %-*s", []int{7, 6, 7, 6, 8, 8, 0}[i], cell)
	}
	return line
}

// samePrice compares what the source knows.
func samePrice(a, b row) bool {
	return a.above == b.above && a.input == b.input && a.output == b.output && a.read == b.read && a.write5m == b.write5m
}

type table struct {
	comments string
	rows     []row
}

func parseTable(text string) (*table, error) {
	t := new(table)
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			t.comments += line
			continue
		}
		var r row
		cells := strings.Fields(line)
		if len(cells) != 2+len(r.numbers()) {
			return nil, fmt.Errorf("%d columns in %q", len(cells), line)
		}
		r.model, r.since = cells[0], strings.TrimPrefix(cells[1], "-")
		for i, n := range r.numbers() {
			var err error
			if *n, err = strconv.ParseFloat(cells[2+i], 64); err != nil && cells[2+i] != "-" {
				return nil, fmt.Errorf("%q: %w", line, err)
			}
		}
		t.rows = append(t.rows, r)
	}
	return t, nil
}

func (t *table) String() string {
	var out strings.Builder
	out.WriteString(t.comments)
	for i := range t.rows {
		fmt.Fprintln(&out, t.rows[i].String())
	}
	return out.String()
}

// take adds a model's rows, unless they are those in force on that date, and says what it did.
func (t *table) take(offer []row, date string) string {
	var current []row
	end := 0 // of the current period's rows
	for i, r := range t.rows {
		if r.model != offer[0].model || r.since > date {
			continue
		}
		if r.above == 0 {
			current = nil
		}
		current, end = append(current, r), i+1
	}
	switch {
	case current == nil:
		t.rows = append(t.rows, offer...)
		return "new"
	case slices.EqualFunc(current, offer, samePrice):
		return ""
	case current[0].since == date:
		return "differs from the price that begins on " + date + ", which was left"
	}
	for i := range offer {
		offer[i].since, offer[i].window = date, current[0].window
	}
	t.rows = slices.Insert(t.rows, end, offer...)
	return "another price from " + date + "; correct that date if the vendor names one"
}
