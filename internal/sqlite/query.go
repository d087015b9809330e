package sqlite

import (
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// Tx is one view of a database. It is valid until the function that got it returns.
type Tx struct{ conn *sqlite3.Conn }

// Query calls each for every row. The arguments, for the ? in sql, are strings,
// ints and int64s. each may run other queries.
func (tx *Tx) Query(sql string, each func(Row), args ...any) error {
	stmt, _, err := tx.conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer func() { _ = stmt.Close() }()
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			err = stmt.BindText(i+1, arg)
		case int:
			err = stmt.BindInt(i+1, arg)
		case int64:
			err = stmt.BindInt64(i+1, arg)
		default:
			err = fmt.Errorf("cannot bind a %T", arg)
		}
		if err != nil {
			return err
		}
	}
	for stmt.Step() {
		each(Row{stmt})
	}
	return stmt.Err()
}

// Row is the current row of a query. Columns count from 0, and NULL reads as the zero value.
type Row struct{ stmt *sqlite3.Stmt }

// Text returns a column as text.
func (r Row) Text(column int) string { return r.stmt.ColumnText(column) }

// Int returns a column as an integer.
func (r Row) Int(column int) int64 { return r.stmt.ColumnInt64(column) }

// Float returns a column as a real number.
func (r Row) Float(column int) float64 { return r.stmt.ColumnFloat(column) }

// Bytes returns a text or blob column without copying it. It is valid until the next row.
func (r Row) Bytes(column int) []byte { return r.stmt.ColumnRawBlob(column) }

// Null reports whether a column is NULL.
func (r Row) Null(column int) bool { return r.stmt.ColumnType(column) == sqlite3.NULL }

// Columns is how many columns the row has.
func (r Row) Columns() int { return r.stmt.ColumnCount() }
