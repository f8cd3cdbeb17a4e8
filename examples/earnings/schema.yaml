name: Earnings
instructions: >
  What three made-up chip companies said in their earnings calls, 2015 to 2021.
  Give the dates of the facts that you use.

nodes:
  Entity:
    description: A company, product, person, place or figure.
    key: name
    properties:
      name: string
      aliases: list<string>

relationships:
  FACT:
    description: One claim from a call.
    from: Entity
    to: Entity
    properties:
      predicate: {type: string, required: true}
      valid_at: date
      invalid_at: date
      statement: string
      statement_type: {type: string, enum: [FACT, OPINION, PREDICTION], default: FACT}
      value: string

temporal:
  entity: {label: Entity, name: name, aliases: aliases}
  valid_from: valid_at
  valid_to: invalid_at
  show: [statement, statement_type, value]
  predicate: {relationship: FACT, property: predicate}
  predicates:
    IS_A: {description: The subject is one of this kind of thing., aliases: [is, was]}
    HAS_A: {description: The object is a piece or feature of the subject., aliases: [has, had]}
    LOCATED_IN: {description: Where the subject is., aliases: [based in]}
    HOLDS_ROLE: {description: A person has a post at this organisation; the value names the post., aliases: [leads]}
    PRODUCES: {description: The subject makes this in volume., aliases: [makes, manufactures]}
    SELLS: {description: Customers can buy this from the subject., aliases: [offers]}
    LAUNCHED: {description: The subject first put this on the market., aliases: [released, shipped]}
    DEVELOPED: {description: The subject's own engineers worked this out., aliases: [researched, designed]}
    ADOPTED_BY: {description: The object has begun to use the subject., aliases: [used by]}
    INVESTS_IN: {description: The subject puts money into this., aliases: [invested in, funds]}
    COLLABORATES_WITH: {description: The two work together under an agreement., aliases: [partners with]}
    SUPPLIES: {description: The object buys parts or services from the subject., aliases: [delivers to]}
    HAS_REVENUE: {description: What the subject took in or expects to; the value is the sum., aliases: [revenue, earnings]}
    INCREASED: {description: This figure of the subject's went up., aliases: [grew, raised]}
    DECREASED: {description: This figure of the subject's went down., aliases: [cut, reduced]}
    RESULTED_IN: {description: The object came about because of the subject., aliases: [caused, led to]}
    TARGETS: {description: A market or goal that the subject is going after., aliases: [aims at]}
    PART_OF: {description: The subject is a unit of the object., aliases: [owned by]}
    DISCONTINUED: {description: The subject stopped making or doing this., aliases: [retired, dropped]}
    SECURED: {description: The subject won this deal or money or right., aliases: [won, obtained]}

generate: [read, write]

toolsets:
  research: [factual_qa, trend_analysis]
