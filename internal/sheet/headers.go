package sheet

// headerNames gives each header the other names that people write for it.
var headerNames = map[string][]string{
	"table":       {"table name", "таблица", "имя таблицы", "название таблицы", "наименование таблицы", "витрина"},
	"database":    {"db", "schema", "база", "база данных", "бд", "схема"},
	"column":      {"column name", "attribute", "field", "field name", "атрибут", "имя атрибута", "поле", "имя поля", "колонка", "столбец"},
	"type":        {"data type", "column type", "тип", "тип данных", "тип поля", "тип атрибута"},
	"key":         {"pk", "primary key", "is key", "ключ", "первичный ключ", "ключевой", "ключевое", "ключевое поле"},
	"required":    {"not null", "mandatory", "обязательный", "обязательное", "обязательно", "обязательность", "обязательное поле"},
	"partition":   {"partition key", "partitioned", "партиция", "партиционирование", "ключ партиции"},
	"period":      {"период"},
	"segment":     {"сегмент", "разрез"},
	"min":         {"minimum", "min value", "мин", "минимум", "минимальное значение"},
	"max":         {"maximum", "max value", "макс", "максимум", "максимальное значение"},
	"values":      {"allowed values", "значения", "допустимые значения", "список значений"},
	"pattern":     {"regex", "regexp", "шаблон", "регулярное выражение"},
	"references":  {"reference", "ref", "foreign key", "fk", "ссылка", "справочник", "внешний ключ"},
	"skip":        {"skip checks", "пропустить", "не проверять"},
	"description": {"описание", "описание поля", "описание атрибута"},
	"suggested":   {"предложено"},
	"confirmed":   {"подтверждено"},

	"product":  {"продукт"},
	"owners":   {"owner", "ответственные", "ответственный", "владельцы", "владелец"},
	"schedule": {"расписание"},
	"lag":      {"задержка", "лаг"},
	"state":    {"состояние"},
	"max_age":  {"максимальный возраст", "макс возраст", "срок свежести"},
	"priority": {"приоритет"},

	"name":      {"check", "check name", "название", "проверка"},
	"condition": {"условие"},
	"query":     {"sql", "запрос"},
}

// settingHeaders are kept as they are written, in Table.Settings.
var settingHeaders = []string{"schedule", "lag", "state", "max_age", "priority"}
