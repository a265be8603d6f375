package hive

import (
	"fmt"
	"strings"

	"dqsweep/catalog"
)

// quoteName writes a qualified name. The server replaces ${…} before it parses a
// statement, and a name has no escape that could stop it.
func quoteName(parts ...string) (string, error) {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		if strings.Contains(part, "${") {
			return "", fmt.Errorf("the name %q cannot be written in SQL; use --metastore", part)
		}
		quoted[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
	}
	return strings.Join(quoted, "."), nil
}

var stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "${", `$\{`, "\n", `\n`, "\r", `\r`)

func quoteString(text string) string { return "'" + stringEscapes.Replace(text) + "'" }

func partitionClause(table *catalog.Table, partition catalog.Partition) (string, error) {
	terms := storedValues(partition)
	for i, column := range table.PartitionColumns() {
		name, err := quoteName(column.Name)
		if err != nil {
			return "", err
		}
		terms[i] = name + "=" + quoteString(terms[i])
	}
	return " PARTITION (" + strings.Join(terms, ", ") + ")", nil
}
