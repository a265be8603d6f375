package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"dqsweep/internal/suggest"
)

// ignored is the header that the configuration gives to cells which only look meaningful.
const ignored = "ignore"

// headerNames gives each header the other names that people write for it.
var headerNames = map[string][]string{
	"table":       {"table name", "таблица", "имя таблицы", "название таблицы", "наименование таблицы", "витрина"},
	"database":    {"db", "schema", "база", "база данных", "бд", "схема"},
	"column":      {"column name", "attribute", "field", "field name", "атрибут", "имя атрибута", "поле", "имя поля", "колонка", "столбец"},
	"type":        {"data type", "column type", "тип", "тип данных", "тип поля", "тип атрибута"},
	"key":         {"pk", "primary key", "is key", "ключ", "первичный ключ", "ключевой", "ключевое", "ключевое поле"},
	"required":    {"not null", "mandatory", "обязательный", "обязательное", "обязательно", "обязательность", "обязательное поле"},
	"partition":   {"partition key", "секция", "partitioned", "партиция", "партиционирование", "ключ партиции"},
	"period":      {"период"},
	"segment":     {"сегмент", "разрез"},
	"min":         {"minimum", "min value", "мин", "минимум", "минимальное значение"},
	"max":         {"maximum", "max value", "макс", "максимум", "максимальное значение"},
	"values":      {"allowed values", "значения", "допустимые значения", "список значений"},
	"pattern":     {"regex", "regexp", "шаблон", "маска", "паттерн", "регулярное выражение"},
	"references":  {"reference", "ref", "foreign key", "fk", "ссылка", "справочник", "внешний ключ"},
	"skip":        {"skip checks", "пропустить", "не проверять"},
	"description": {"описание", "описание поля", "описание атрибута", "comment", "комментарий"},
	"suggested":   {"предложено"},

	"product":  {"продукт"},
	"owners":   {"owner", "responsible", "ответственные", "ответственный", "владельцы", "владелец"},
	"schedule": {"расписание"},
	"lag":      {"задержка", "лаг"},
	"state":    {"состояние"},
	"max_age":  {"максимальный возраст", "макс возраст", "срок свежести"},
	"priority": {"приоритет"},

	"name":      {"check", "check name", "название", "проверка"},
	"condition": {"условие"},
	"query":     {"sql", "запрос"},

	ignored: nil,
}

// settingHeaders are kept as they are written, in Table.Settings.
var settingHeaders = []string{"schedule", "lag", "state", "max_age", "priority"}

// layout names the headers of one kind of sheet.
type layout struct {
	required []string
	// meaningful headers change what is checked, so a near miss of one is refused, not ignored.
	meaningful []string
	other      []string
}

// spelling is one way to write a header. Of two in one row, that of the lower rank counts.
type spelling struct {
	header string
	rank   int
}

const (
	configuredRank = -1
	// remarkRank is added to that of a name with a remark, such as "Type (source)".
	remarkRank = 100
)

// vocabulary holds spellings by their folded texts.
type vocabulary map[string]spelling

func (l layout) vocabulary(configured map[string][]string) vocabulary {
	v, headers := vocabulary{}, slices.Concat(l.required, l.meaningful, l.other)
	for _, header := range headers {
		for rank, text := range append([]string{header}, headerNames[header]...) {
			v[fold(text)] = spelling{header, rank}
		}
	}
	for _, header := range append(headers, ignored) {
		for _, text := range configured[header] {
			v[fold(text)] = spelling{header, configuredRank}
		}
	}
	delete(v, "")
	return v
}

// fold makes "Not null", "not_null" and "NotNull?" the same.
func fold(text string) string {
	return strings.Map(func(c rune) rune {
		switch c = unicode.ToLower(c); {
		case c == 'ё':
			return 'е'
		case unicode.IsLetter(c), unicode.IsDigit(c):
			return c
		}
		return -1
	}, norm.NFC.String(text))
}

func (v vocabulary) lookUp(cell string) spelling {
	if known, ok := v[fold(cell)]; ok {
		return known
	}
	name, _, _ := strings.Cut(cell, "(")
	known := v[fold(name)]
	known.rank += remarkRank
	return known
}

// headers returns the header that each cell spells, or "".
func (v vocabulary) headers(cells []string) []string {
	headers := make([]string, len(cells))
	for i, cell := range cells {
		headers[i] = v.lookUp(cell).header
	}
	return headers
}

// positions reads a header row.
func (l layout) positions(v vocabulary, cells []string) (map[string]int, error) {
	positions := map[string]int{}
	for i, cell := range cells {
		this := v.lookUp(cell)
		earlier, twice := positions[this.header]
		if this.header == "" || this.header == ignored {
			continue
		}
		other := v.lookUp(cells[earlier])
		decisive := this.header == "column" || slices.Contains(l.meaningful, this.header)
		undecided := this.rank == other.rank || decisive && min(this.rank, other.rank) != configuredRank
		if twice && undecided && this.header != "description" {
			return nil, fmt.Errorf("the headers %q and %q both mean %s; rename one, or list it in sheets.headers under ignore", cells[earlier], cell, this.header)
		}
		if !twice || this.rank < other.rank {
			positions[this.header] = i
		}
	}
	for _, cell := range cells {
		if v.lookUp(cell).header != "" {
			continue
		}
		for _, header := range slices.Concat(l.required, l.meaningful) {
			if _, present := positions[header]; !present && nearMiss(cell, header) {
				return nil, fmt.Errorf("%w Mend it, or list it in sheets.headers under %s or %s", suggest.Unknown("header", cell, spellings(header)), header, ignored)
			}
		}
	}
	return positions, nil
}

func spellings(header string) []string { return append([]string{header}, headerNames[header]...) }

func nearMiss(cell, header string) bool {
	return slices.ContainsFunc(spellings(header), func(text string) bool {
		_, edits := suggest.Nearest(fold(cell), []string{fold(text)})
		letters := len([]rune(fold(text)))
		// Long names differ from their neighbours by little: min value, max value.
		return edits <= min((letters+1)/4, 2) && (text == header || edits == 1)
	})
}
