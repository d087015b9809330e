package ledger

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// db runs SQL. After its first error it does nothing more, so a caller checks err once, at the end.
type db struct {
	conn       *sqlite3.Conn
	statements map[string]*sqlite3.Stmt
	err        error
}

func (d *db) close() {
	for _, statement := range d.statements {
		_ = statement.Close()
	}
	_ = d.conn.Close() // what was not committed is read again
}

// bound prepares a statement once, and binds strings and int64s to it. It returns nil after an error.
func (d *db) bound(sql string, args ...any) *sqlite3.Stmt {
	statement := d.statements[sql]
	if statement == nil && d.err == nil {
		if statement, _, d.err = d.conn.Prepare(sql); d.err == nil {
			if d.statements == nil {
				d.statements = map[string]*sqlite3.Stmt{}
			}
			d.statements[sql] = statement
		}
	}
	for i := 0; i < len(args) && d.err == nil; i++ {
		switch arg := args[i].(type) {
		case string:
			d.err = statement.BindText(i+1, arg)
		case int64:
			d.err = statement.BindInt64(i+1, arg)
		default:
			d.err = fmt.Errorf("cannot bind argument %d of %s", i+1, sql)
		}
	}
	if d.err != nil {
		return nil
	}
	return statement
}

func (d *db) exec(sql string, args ...any) {
	if statement := d.bound(sql, args...); statement != nil {
		d.err = statement.Exec()
	}
}

// put is exec for numbers alone, and allocates nothing. It returns how many rows changed.
func (d *db) put(sql string, numbers ...int64) int {
	statement := d.bound(sql)
	for i := 0; i < len(numbers) && d.err == nil; i++ {
		d.err = statement.BindInt64(i+1, numbers[i])
	}
	if d.err == nil {
		d.err = statement.Exec()
	}
	if d.err != nil {
		return 0
	}
	return int(d.conn.Changes())
}

// rowsAtOnce is how many rows share a statement, which halves the cost of each.
const rowsAtOnce = 64

// insertion is an INSERT of numbers, for one row and for rowsAtOnce.
type insertion struct {
	columns   int
	one, many string
}

// newInsertion takes a statement that ends in VALUES.
func newInsertion(insert string, columns int) insertion {
	row := " (?" + strings.Repeat(",?", columns-1) + ")"
	return insertion{columns, insert + row, insert + row + strings.Repeat(","+row, rowsAtOnce-1)}
}

// putRows inserts at most rowsAtOnce rows, and returns how many went in.
func (d *db) putRows(insert insertion, numbers []int64) (changed int) {
	if len(numbers) == rowsAtOnce*insert.columns {
		return d.put(insert.many, numbers...)
	}
	for row := range slices.Chunk(numbers, insert.columns) {
		changed += d.put(insert.one, row...)
	}
	return changed
}

func (d *db) rows(sql string, args ...any) iter.Seq[*sqlite3.Stmt] {
	return func(yield func(*sqlite3.Stmt) bool) {
		statement := d.bound(sql, args...)
		if statement == nil {
			return
		}
		for more := true; more && d.err == nil && statement.Step(); {
			more = yield(statement)
		}
		d.err = cmp.Or(d.err, statement.Err(), statement.Reset())
	}
}

// number returns the first column of the last row, or 0.
func (d *db) number(sql string, args ...any) (n int64) {
	for row := range d.rows(sql, args...) {
		n = row.ColumnInt64(0)
	}
	return n
}

const (
	toRead  = "BEGIN"
	toWrite = "BEGIN IMMEDIATE"
)

// transact does all of work or none of it.
func (d *db) transact(begin string, work func()) error {
	if d.exec(begin); d.err == nil {
		work()
	}
	if d.exec("COMMIT"); d.err != nil && !d.conn.GetAutocommit() {
		_ = d.conn.Exec("ROLLBACK") // if this fails, the next opening does it
	}
	return d.err
}
