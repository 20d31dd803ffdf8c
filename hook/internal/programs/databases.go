package programs

import (
	"slices"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/lazy"
)

const sqlClients = "psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd clickhouse clickhouse-client " +
	"cockroach cqlsh snowsql bq turso wrangler prisma supabase"

// A statement starts a line, or follows a semicolon or the flag whose value it is.
var destructiveSQL = lazy.Regexp(`(?im)(?:^|[;=]|-[ce])\s*(?:drop\s+(?:table|database|schema)|truncate)\s`)

// DropsData reports whether cmd drops or empties a table or a database.
func DropsData(cmd *shell.Command) bool {
	if !wordlist.OneOf(cmd.Name, sqlClients) {
		return cmd.Name == "dropdb"
	}
	statements := append(shell.Texts(cmd.Args), cmd.Stdin.Content().Text)
	return slices.ContainsFunc(statements, destructiveSQL().MatchString)
}
