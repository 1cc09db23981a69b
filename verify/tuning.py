"""Every tuning constant, with its reason. None of them can make a proof wrong.

A unit of *effort* or *work* is about a second on a laptop, but is counted in steps, so that a busy
machine takes the same decisions. *Fuel* counts the calls and loop passes of a concrete run.
"""

# The solver's effort.
FIRST_EFFORT = 0.5  # Most queries take far less.
EFFORT_GROWTH = 4  # All earlier rounds together then cost a third of the last.
SECOND_SOLVER_SHARE = 0.25  # It wins rarely, but then by far.
MAX_SECONDS_AN_EFFORT = 8  # A solver that has taken so long is not counting its steps.
MAX_REAL_SECONDS_AN_EFFORT = 3  # z3 counts no steps while it computes with algebraic numbers.
QUERY_PRICE = 0.01  # The work of setting a solver up.
MAX_SCOPED_QUERY_LENGTH, SCOPED_EFFORT = 30_000, 0.05  # A harder query gains by preparation.

# Bounded search and induction.
MAX_DEPTH = 70  # Enough to fill a table of 64 entries.
MAX_INDUCTION = 8  # A claim that needs a larger k usually needs a lemma.
MAX_WAITING_QUESTIONS = 3  # More would starve each other.
MAX_STUCK_DEPTHS = 3  # What stops three depths will stop the rest.
LEMMA_EFFORT = 32  # Every property waits for the lemmas.
MAX_LEMMAS_AT_ONCE = 24  # With more, stating all in each proof would cost as their square.
MAX_LEMMA_ROUNDS, NEW_LEMMAS_A_ROUND = 4, 2  # A proof that needs more gets them all.
GLANCE_EFFORT, GLANCE_DEPTH = 2, 2  # Summaries and mutants are many, and most are easy.
WITNESS_EFFORT, MAX_WITNESS_DEPTH = 2, 6  # The proof stands without a witness, with a note.
ILL_DEFINED_EFFORT, MAX_ILL_DEFINED_DEPTH = 4, 4  # There is a counterexample already.
ILL_DEFINED_WORK = 10  # Long loops would be unrolled until the time-out, with the author waiting.
REAL_TRACE_EFFORT = 2  # Likewise, when one without summaries is sought for the test.
SAMPLING_EFFORT, MAX_SAMPLED_DEPTH = 4, 4  # A miss counts for nothing, so it must be cheap.
MAX_RELEVANT_INSTANCES = 64  # Of one lemma; each is a whole evaluation of it.
MAX_ENUMERATED_VALUES, MAX_INSTANCES = 256, 4096  # A byte's values, for one name or a few.
MAX_LISTED_CASES = 64  # Of a result that is computed, and not chosen. Each is an obligation.

# Splitting, and lemmas about callees.
MIN_FORMS, MAX_FORMS = 3, 4096  # Two results are a test. More would take an hour.
MIN_STEERED_BRANCHES = 2  # With fewer, the cases would all run the same code.
MIN_INNER_HANDLERS = 6  # Cases multiply, so an inner decoder must part much more code.
MIN_FORMS_TRIED_TOGETHER = 100  # Fewer cases cost little more than one such try.
LEMMA_CASES_AT_ONCE = 64  # Enough for many workers. It is fixed, so that --jobs changes nothing.
MAX_ALLOWED_FORMS = 24  # Finding each takes a query, which pays only if most are ruled out.
MAX_TRIED_DECODERS = 6  # Each try encodes the way to it.
WHOLE_WORK = 1.5  # A claim that takes more is quicker by cases.
LEMMA_WORK = 6  # One lemma can spare hundreds of cases.
CASE_WORK = 2  # Nearly all cases take a tenth of this. The others wait for a second pass.
MAX_SECONDS_A_UNIT = 2.5  # Of that work. Merging a machine's state is priced far too low.
PATIENCE = 400  # In calls, passes and branches. A cheaper callee is encoded, though it is hidden.
MERGE_STEPS, HEAVY_CALLEE_SHARE = 0.25, 0.25  # Of a step, and of that patience.
LOOPS_WORK = 100  # For one form with cut loops. A split would only start on them again.
MIN_OPCODE_BITS, OPCODE_WORK = 4, 16  # With so many fixed, few forms are left to split into.
ONE_FORM_ENCODING_WORK = 4  # A call that takes more to encode is worth finding the decoders for.
MAX_SLICE_WORK = 0.8  # Beyond this, hiding even the callees that matter costs less.
MIN_SUMMARISED_WEIGHT = 20_000  # A lighter callee is encoded in each case sooner than proved.
MAX_SUMMARISED_CALLEES = 32  # The handlers of a dispatcher, with what they share.
MAX_UNDECIDED_LEMMAS = 3  # Their callers will be harder still.
MAX_CAUSES = 8  # Each counterexample takes a second or two to shrink, and a screen to read.
MAX_LEMMAS = 120  # Of one fact. With more, too much of the program changes what it speaks of.

# The other engines. They race in steps of so much work.
FIRST_SAMPLING_WORK = 0.004  # Some fifty runs, which cost about as much as one query.
SAMPLING_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # What these miss needs the solver.
ONE_CALL_SAMPLING_STEPS = 5  # With no walk to lengthen, more runs show little that is new.
IDLE_WORK = 0.04  # If no step has got through its guards by then, none will.
RESTART_DELAY, MAX_RESTARTS = 0.15, 8  # Each is an encoding and three queries, so others go first.
EXHAUSTION_STEPS = (0.02, 0.3, 2, 12)  # Each starts again, so few are worth it.
HORN_EFFORTS = (0.03, 0.25, 2, 8)  # Likewise. Spacer answers soon, or seldom.
HEAD_START, HANDICAP = 0.01, 0.15  # In work and in its price, of each engine over the next.
TURN_FACTOR = 5  # Easy queries are priced above what they take.
MAX_SHORTENED_STEPS = 8  # Showing that a longer trace is the shortest costs more than finding it.

# Programs from reset.
PROGRAM_SEED = 0  # Any will do. Vary it to tell tuning from luck.
STEP_FUEL = 60_000  # A step that runs longer has a huge operand, and a small one would do as well.
MAX_PROGRAM_LENGTH = 40  # Twice what sets up three operands and uses them.
MAX_SHADOW_DEPTH = 120  # A value of more operations has been through a multiplier or a divider.
MAX_SHADOW_WIDTH, UNBOUNDED_SHADOW_WIDTH = 256, 72  # A wider one is a payload; a word and a carry.
MAX_TAPED_COMPARISONS = 6000  # A large decoder makes a thousand. More come from a loop.
MAX_PATH_COMPARISONS, FLIP_EFFORT = 100, 0.05  # A flip is one of thousands, so it must be cheap.
MAX_FLIPS, MAX_GOAL_FLIPS = 2, 60  # Of one test in one context. A claim's own are worth more.
MAX_CHECK_FLIPS = 8  # Of one dynamic check or one case, in all contexts together.
MIN_WORD_BITS = 16  # A decoder of fewer bits reads a field, and not an instruction.
POOL_SHARES = (0.2, 0.2, 0.2, 0.5, 0.4, 1.2, 0.1)  # As `corpus.py` lists them. Tuned on PTO.
EARLY_SHARING_SHARE = 0.25  # Of all work, until each single word has been explored.
MAX_SETTER_FORMS = 8  # A variable that more forms write is a register file, which is primed.
PAIRED_WORDS = 2  # For each form. The word that takes it furthest alone may be a dead end.
FIRST_FIELD_VALUES = 4  # Encodings give the commonest choices the lowest numbers.
ALIKE_MARKS = 50  # A table of forms leaves a few more marks for its later rows.
SUPPLIED_PROGRAMS = 3  # Of each form. The one that runs most code may have a needless word.
MAX_PRODUCERS, PRODUCED_OPERANDS = 3, 2  # They differ in shape. Most operations have two sources.
WHOLE_SWEEPS = 12  # Forms that try every value of a shared field, for each value that has helped.
NEAR_BITS = 4  # A value is near a landmark's if one in so many of its set bits is wrong, at most.
LANDMARK_SLACK = 4  # Two leaves. A program that meets fewer may be the one that can meet the last.
MAX_SPLICED = 3  # Of the best programs for the claim, and of those for the landmarks.
MAX_CROSSED = 12  # Of the best for the landmarks. One may meet a leaf that all better ones miss.
MAX_REGISTER_BITS = 6  # A wider field is an immediate.
TURN_WORK = 0.02  # Some twenty variants, before another program has its turn.
LEAST_WORTH = 0.05  # Of a program that is new only for its form, against one that is new for all.
MAX_EXPLORED_RANK = 16  # What more forms have covered has been handed to the others already.
FRONTIER_GREED = 0.75  # The power of the code behind a frontier, to which its share is due.
FRONTIER_PATIENCE = 0.05  # After so much work with nothing new, a frontier's share has halved.
LOADING_TRIES = 12  # Each picks one of two words by chance, and both must come in the right order.
MAX_DROPPED_REPEATS = 12  # Of one program. Each is tried with every later field.
MAX_LOADED_NUMBERS = 4  # A state that sets more needs more than one register anyway.
MIN_IDLE_WORK = 0.3  # A small system shows all that it has in less.
FED_SHARE = 0.1  # Of variants. Each is also flipped, which costs five plain runs.
MIN_IDLE_WORD_WORK = 3  # An instruction set takes longer to show that it has no more.
FIRST_FED_VARIANTS = 40  # One in ten has the right writer, and loads the right register.
AKIN_SHARE = 0.4  # Of the words that those add, which give way to another form.
MAX_OPCODE_DISTANCE = 2  # Forms that differ only in a width are that near.
MAX_FLIP_ATTEMPTS = 3  # Each has an even chance of changing the operand that can make up for it.
LAST_RESORT_PATIENCE = 4  # Times as long, where a verdict or a rank depends on it.
MAX_FED_FLIPS = 60  # Of one test, in all programs together. Most such tests cannot be flipped.
AIMED_SHARE = 0.8  # Of variants. The others find what the static guess at a test's inputs misses.
RECENCY = 0.6  # What a test counts for as the cause of a rejection, against the one after it.
SINGLE_SHARE = 0.6  # Of variants at a frontier: one aimed change, which is cheap and often enough.
MAX_NARROW_EFFECT, MAX_CHANGED_LEAVES = 6, 32  # A step that changes more is a trap or a commit.
FRESH_WORD_SHARE = 0.05  # A random word is nearly always illegal.
TIED_SHARE = 0.3  # Of changes to a field, in which other steps follow, as a data type must.
PERSISTENCE = 0.1  # Of variants that go on after a step that used to be accepted is rejected.
MAX_LOADERS = 9  # One of so many forms with a wide immediate loads the bits that are wanted.
MAX_TRIED_BOUNDS, DRAWN_BOUNDS = 32, 6  # Every register, or else a few values at each step.
MAX_WATCHED_CALLS = 4  # Of one step. More come from a loop over elements.
MAX_UNDONE_CHANGES = 150  # Of one step, each a replay. Those that are left are shown.
MAX_STORED_PROGRAMS = 4000  # Running them again takes a few seconds.
FIRST_PROGRAM_WORK = 4  # Before a long search for a proof. Short programs are found by then.
FROM_INIT_WORK = 60  # No verdict waits for it, and an end that is no time-out can be cached.
PROGRAM_CHECK_WORK = 1  # To see whether a claim that a program has settled is also ill-defined.
SWEEP_PROGRAM_WORK = 500  # About as much as the rest of a sweep of a large specification.
SWEEP_PROGRAM_TIMEOUTS = 8  # That work fits in so many default time-outs on a slow machine.
PROGRAM_SHARE_OF_TIME = 0.9  # Of what --max-time leaves. The rest is to shrink what it has found.
REMEMBERED_WORDS, UNPAID_WORK = 512, 0.004  # Variants share most words, and steps are many.
PROGRAM_STEP_PRICE, MARK_PRICE, COMPARISON_PRICE = 8e-5, 1e-7, 5e-6  # Measured on PTO.

# Cut loops as recurrences.
MAX_PASS_TERMS = 60_000  # A query of more is not solved in time, so it is given up.
MAX_NAMED_PASSES = 5  # Of one loop for one read: a row, a column, and the like of another nest.
MAX_PASS_WITNESSES = 200  # Past so many, folds are no longer compared.
MAX_FLAG_BITS = 8  # An accumulator of no more bits may be a set of sticky flags.
MIN_ACCUMULATOR_BITS = 8  # One of fewer is not the low part of a wider one.
MIN_COMPUTED_INDICES = 4  # A recurrence has one for each pass that is stated.
INDEXING_EFFORT_FACTOR = 4  # Over integers such a query is proved ten times as fast as over bits.
MAX_LOWERED_SIZES = 8  # The rows and columns of three operands, and two more. Each costs queries.
SKETCHED_SIZES = (20, 128)  # Rows. A run on the first takes a twentieth of a second.
# A wrong sum shows at once, a wrong maximum in one of 20. Some formats accept only half of them.
FIRST_FILLINGS, RANDOM_FILLINGS = 4, 128
FILLING_WORK, FILLED_ELEMENT_PRICE = 0.06, 1e-5  # The first is about one run on 20 rows.
MAX_FILLED_ELEMENTS = 4096  # A longer run is too slow to try.
MAX_FILLINGS = 3  # Values of a model that are tried in the elements of which it says nothing.
MAX_STRIDED_PRODUCTS = 40  # Each pair that shares a factor gets a fact.

# Inference.
MAX_FEATURES, MAX_TRIED_FEATURES = 40, 400  # Of each origin. Each is encoded at every hole.
MAX_NUMBERS = 16  # Their pairs grow as the square.
MAX_SURVEYED_FUNCTIONS = 400  # Looking through more for helpers takes longer than a proof.
MAX_HELPER_CALLS, MAX_RESTATEMENTS = 4, 6  # The first ways of filling one in are the likeliest.
MAX_LISTED_ELEMENTS = 4  # A longer array is spoken of only through a bound name.
MAX_QUANTIFIED_LENGTHS = 2  # Instances grow as the product of the bound names' values.
MAX_QUANTIFIED_LENGTH, MAX_INDEX_WIDTH = 4096, 12  # A longer array is a payload.
MAX_LISTED_INSTANCES = 32  # With more, the relevant ones are tried first.
MAX_GUESSED_LABELS = 8  # An integer with fewer values is a program counter or a mode.
MAX_GUESSED_CONSTANTS = 8  # Each gives three more atoms for every number.
MAX_DEGREE, MAX_MONOMIALS = 4, 130  # Elimination is cubic. This allows squares of 14 numbers.
MAX_GUESSED_COEFFICIENT, MAX_EQUATION_TERMS = 64, 8  # Anything larger fits the rows by chance.
SPARE_ROWS = 8  # More than there are unknowns, before an equation is believed.
MAX_GUESSED_MODULI, MAX_EQUATION_GUARDS = 4, 8  # Each takes an elimination.
MAX_COVER_STEPS, MAX_COMPARED_COVERS = 20_000, 40  # About as long as a query takes.
MIN_SURPRISE, MIN_TELLING_ROWS = 3, 60  # Chance alone would have broken a clause in 3 of its rows.
MAX_NEW_CLAUSES, MAX_NEW_COVERS = 8, 2  # For one model. More are mostly wrong.
MAX_GUESSING_ROUNDS = 400  # The textbook protocols take under a hundred.
MAX_PRUNED_CLAUSES = 40  # Each takes a query or two.
FIRST_ROWS_WORK = 0.016  # A few hundred rows, which are enough for most.
MAX_SAMPLING_ROUNDS = 5  # While guesses go wrong. By then the rows are all in, or are of one sort.
MAX_SAMPLED_ROWS, MAX_ROWS_OF_A_RUN, MAX_WATCHED_PASSES = 1000, 6, 400  # More rows add little.
MAX_RACED_SIZE = 500  # In terms. A larger condition is too costly to guess at in many ways at once.
MAX_HORN_READS = 40  # Of arrays. Their pairs grow as the square.
GUESS_PRICE = 0.01  # The work of one search for a clause.

# Abstraction and refinement.
UNROLLINGS = (2, 16, 64)  # Most bugs show in two passes, and 64 covers the bits of a word.
SWEEP_UNROLLINGS = (2, 8, 64)  # A sweep has less work to spend on each function.
REFINEMENT_PATIENCE = 2  # Rounds. A coarse query that is still open may be the harder one.
MAX_PLAIN_ENCODING_WORK = 12  # Beyond this, rounds of revealing cost less than encoding it all.
MIN_HIDDEN_WEIGHT = 201  # A lighter callee costs less to encode than a round of revealing it.
MIN_ELEMENT_WEIGHT = 100  # A lighter function of one element is cheap in every pass.
MIN_HIDDEN_SHARED_WEIGHT = 400  # A lighter one tells the solver which fields it leaves alone.
MAX_HIDDEN_INPUTS = 48  # A function of more arguments slows the solver more than it helps.

# Loops and calls in the symbolic executor.
MAX_CERTAIN_PASSES = 256  # Passes with a constant test fold, and cost little.
MAX_POSSIBLE_PASSES = 65  # Each adds a merge. This covers the bits of a word, and its end.
MAX_NESTED_PASSES = 4096  # A word's bits, inside another such loop.
MAX_CUT_ROUNDS = 24  # Each finds more that a loop changes, and real loops take a few.
MAX_CHANGED_POSITIONS = 4  # With more, forgetting the whole array is cheaper.
MAX_OPEN_RECURSION = 8  # With no limit in sight, each level can double the terms.
MAX_RECURSION = 256  # With a limit, or constant arguments, it will end.
MAX_REMEMBERED_TESTS = 1 << 16  # Of `if` statements. A large specification has about half as many.
REMEMBERED_CALLS = 8  # For the same arguments. Each is compared with the state.
MIN_MULTIPLIER_STEPS = 4  # A shorter multiplier or divider is easy as it is.
MAX_POLYNOMIAL_TERMS = 16  # Multiplying more out makes the query larger.
MIN_TRUNCATED_PRODUCT_WIDTH = 128  # Only a double word's product is worth halving.
MAX_CLAMPED_VALUES = 64  # A clamp pays only if it lets a loop be unrolled.

# Symbolic values. Past each MAX here, a value is lazy or its operation is a gap.
MAX_EAGER_LENGTH = 32  # A register file is best as separate terms.
MAX_FLAT_WIDTH = 512  # A wider vector is a payload, of which little is read.
MAX_EAGER_LEAVES = 1024  # Of a short array of large records.
MAX_EAGER_GRID_LEAVES = 64  # There a write goes through two choices.
MAX_ANCESTORS = 64  # Looking further for a common base costs more than it saves.
MAX_MERGED_STORES = 8  # At unknown indices. A lazy choice is smaller than more.
MAX_CONSTANT_RUNS = 256  # Of equal bits in a wide constant, each read by a comparison.
MAX_COMPARED_INDICES = 16  # With more, one index that the solver picks is cheaper.
MAX_EQUALITY_INSTANCES = 4096  # They grow with the arrays times the indices.
MAX_UNKNOWN_WIDTH = 2048  # A vector of unknown width is held at its widest.
MAX_FLATTENED_WIDTH = 8192  # No solver gets through arithmetic on more.
MAX_SINGLE_BIT_WRITES = 8  # A longer slice is stored as one range.
MAX_SHIFT = 2048  # Enough for the range of a binary64.
MAX_LOGARITHM = 2048  # Likewise.
MAX_EXPONENT = 64  # Of an unknown base, where each step is a product.
LOOP_WEIGHT = 8  # What a loop is taken to cost, in bodies.

# Terms and tactics.
MAX_TREE_LEAVES = 32  # An operation is pushed into a choice among so many constants.
MAX_TINY_TREE_LEAVES = 6  # Likewise, where each leaf then gets a term of its own.
MAX_INLINE_DEPTH = 12  # Deeper terms get names, so that a query can be read.
MAX_SMALL_QUERY_WIDTH = 16  # With only such vectors, plain SAT is quickest.
MAX_NARROWED_WIDTH = 2048  # A larger number is easier as an integer.
MIN_SKELETON_SIZE = 4000  # A smaller query costs little more than its skeleton does.
MAX_SKELETON_LABELS = 64  # An integer with more values is data.
MIN_ABSTRACTED_SUM = 16  # A sum over a table, which few claims depend on.
MAX_KEPT_SUMMANDS = 3  # What a step changes of a sum, and what it compares the sum with.
MAX_CONVERTED_SUM = 1024  # Of bitvectors. A sum that shares its parts can be far longer.
MAX_CHEAP_CONVERSION_WIDTH = 8  # A solver can try all values of a byte.
MAX_COMPARED_AREAS = 10  # The whole and the valid part of each operand.
MAX_COMPARED_PRODUCTS = 6  # Their facts grow as the square.
MAX_DIVIDED_PRODUCTS = 8  # Each gets ten facts, and an instruction has one or two.
MIN_DIVISOR_BITS = 24  # A smaller divisor is the size of something, of which no remainder is made.
MAX_DESCRIBED_FLOATS = 16  # More facts cost as much as the operations.
MAX_LISTED_VALUES = 4  # An integer with fewer stays exact among the reals.
MIN_INDEXED_WIDTH = 32  # Narrower shifters are easy to match.
MAX_INDEXED_BITS = 2000  # Each shift of a shared word reads it at one more position.
MIN_OPAQUE_WIDTH = 32  # Comparing narrower words bit by bit is cheap.
MIN_OPAQUE_COMPARISONS = 16  # So many of one word are a search through a table.
MAX_DISTINCT_CONSTANTS = 16  # Their facts grow as the square.
MAX_SHARED_CONJUNCT_SIZE = 200  # A larger one is part of the goal, and no premise.
MAX_PREMISE_SIZE, MAX_PREMISE_SYMBOLS = 4000, 2  # A large decoder, of a word and its length.
MAX_MATCH_DEPTH = 4  # Two terms that agree part near their tops.

# The portfolio.
MAX_EARLY_BLASTED_SIZE = 300  # A larger formula is a circuit, on which integers are slow.
ENCODINGS_A_ROUND = 2  # One abstract and one exact.
ROUNDS_BEFORE_SPLITTING = 3  # Each case pays for the whole query again.
MAX_QUERY_CASES = 256  # One for each value of a byte.
MAX_GUESSED_BOUND = 1 << 16  # A larger constant is a mask, and says nothing of the amounts near it.
MAX_GUESSED_VALUES = 256  # A variable with fewer is a flag, a mask or a label.
MAX_SWITCH_SIDES = 4  # A choice among a few actions.
MAX_CHOSEN_SIDES = 16  # Likewise, where each side then splits by an index of its own.
MAX_TRIED_CHOOSERS, MAX_CHOOSING_SIZE = 3, 10_000  # Each try rewrites the query for every side.
MAX_NESTED_SWITCHES = 3  # Their cases multiply.
MIN_PATH_SPLIT_SIZE = 1000  # A smaller query is quicker whole.
MIN_GUARDED_CHOICES = 100  # A branch that writes so many leaves is worth a path.
BACKBONE_DRAWS, MAX_BACKBONE_QUERIES = 150, 60  # Chance meets each register's number, but no code.
MAX_DRAWN_SYMBOLS = 24  # A formula about more is hardly met by chance.
BACKBONE_EFFORT = 2  # Without it, the query that follows may be a hundred times as large.
MAX_PATHS = 48  # With more, listing them costs more than the whole query.
MAX_PATH_SHARE = 0.5  # Of the query. A path that keeps more gains nothing.
SMALL_QUERY_EFFORT_FACTOR = 64  # With no other encoding to try, starting again wastes work.
OPAQUE_EFFORT_FACTOR = 8  # Setting up the same search bit by bit costs about that.
HINT_EFFORT_FACTOR = 2  # A method that worked may take longer after an edit.
MIN_HINT_EFFORT = 2  # Most methods then need not name an effort.
MAX_IRRATIONAL_MODELS = 4  # After so many, there is probably no rational one.
SAMPLING_SHARE = 0.25  # Sampling finds a model soon, or never.
MAX_SAMPLED_RANGE = 16  # A variable with fewer values is drawn evenly.
SMALL_MAGNITUDES = (4, 128, 4096)  # What reads well, what replays at once, and what replays.
MAX_SMALL_RANGE = 64  # A number with fewer values is small already.
MAX_SMALL_INDEX = 1  # Two elements show nearly every fault.

# Prices of work, measured on the bundled models.
TERM_PRICE = 1e-5  # Making a term.
STEP_PRICE = 5e-5  # Encoding a call, or a pass of a loop.
STEPS_A_PAYMENT = 16  # Each reads the clock, which takes as long as a step does.
QUERY_CHARACTER_PRICE = 1e-6  # Printing and reading a query.
SAMPLED_TERMS_A_SECOND = 4_000_000  # Evaluating them.
DRAWING_PRICE = 25  # In terms, of drawing a value or of an operation on fractions.

# Concrete runs.
REPLAY_FUEL = 20_000_000  # About ten seconds.
INIT_FUEL = 100_000_000  # It runs once, and may clear a whole machine.
QUICK_FUEL = 300_000  # A longer run is first given smaller numbers.
LONG_REPLAY_PRICE = 1.0  # The work of a replay with all its fuel.
MAX_REPLAYED_HIDDEN_CALLS = 10_000  # A solver may pick any count, and each takes memory.
DECLARATION_SECONDS = 30.0  # To find choices under which no initial value fails.
FIRST_WALK_STEPS, MAX_WALK_STEPS = 4, 1024  # Short traces read best, but a counter wraps late.
MAX_GUESSED_ELEMENTS = 12  # Loops in samples are short, so later elements are seldom read.
MAX_EXHAUSTED_VALUES = 1 << 18  # Of one input. More would take a minute.
STEP_RUN_PRICE, DRAW_PRICE = 2e-5, 8e-6  # The work of one step of a walk, and of one value.
MAX_FOLLOWED_STATES = 8  # Few steps that a solver picks depend on the state.
RUN_PRICE, FUEL_PRICE = 4e-5, 1e-6  # The work of starting a run, and of each call or pass.

# Shrinking, which only makes a trace easier to read.
SHRINK_FUEL = 100_000  # A simpler trace that runs longer is no gain.
# In all the trials of an expected result, whose trace is not printed. A finding's is often read.
KNOWN_SHRINK_FUEL, REACHED_SHRINK_FUEL = 800_000, 100_000
MAX_SHRINK_TRIALS, MAX_SHRINK_SECONDS, MAX_SHRINK_ROUNDS = 4000, 8.0, 3
MAX_REPLAYED_STEPS = 30_000  # In all the trials for one trace. They take half a second.
MAX_CLEARED_BITS = 64  # Of one value, each by a trial of its own.
MAX_WITNESS_SHRINK_TRIALS = 150  # Nobody reads a witness, which only has to be small.

# Sweeps, which have thousands of functions to get through.
SWEEP_WORK, FURTHER_ERRORS_WORK = 5.0, 1.0  # To decide a function, and to find its other errors.
ENTRY_WORK_FACTOR = 4  # An entry point's errors matter most.
MAX_CALLER_WIDTHS = 65  # Of a generic function, each an obligation. This covers a word's slices.
FIRST_RUNS = 24  # They find most errors before any solver starts.
MAX_ENTRY_RUNS = 4000  # Enough to get through a decoder by changing bits.
LAST_RUNS = 400  # Where the solver has got nowhere.
TRIAL_FUEL, LONG_TRIAL_FUEL = 20_000, 1_200_000  # The second takes about a unit of work.
MAX_GUESSED_WIDTH = 4096  # A wider value is a payload, and slow to run with.
GUESSED_INTEGERS = (-2, 70)  # Just past both ends of a word's bits.
MAX_SWEEP_SHRINK_TRIALS, MAX_LONG_SHRINK_TRIALS, SWEEP_SHRINK_SECONDS = 150, 4, 10.0

# Comparisons and mutants, as shares of the time-out.
CALLERS_SHARE, CALLER_SHARE = 0.15, 0.075  # For all unedited callers of a difference, and for one.
MAX_CALLERS_TIMEOUT = 40  # Those shares are of no more. What they find is seldom news.
FIRST_COMPARISON_SECONDS = 4  # Most edits are decided by then, and the reviewer is waiting.
MIN_RECURRENCE_SECONDS = 20  # With less, stating passes takes it all, and unrolling gets none.
COMPARISON_TIMEOUTS = 2.25  # Of wall time for all rounds. A whole run then ends in five minutes.
COMPARISON_SHARES = (0.6, 1.0)  # Of what is left of that, for the second round and the third.
MIN_PACED_SECONDS, MIN_PACE = 30, 0.3  # Before that, and below that, start-up is what shows.
DIFFERENCE_RUNS_SHARE = 0.025  # An edit that is meant to matter often shows in concrete runs.
VARIATIONS_SHARE = 0.3  # For runs near the differences that other functions have shown.
GUARD_SHARE, GUARDS_SHARE = 0.3, 0.5  # For one way past a function's checks, and for all of them.
SEED_SHARE = 0.05  # For runs near one that has got past them.
GUARD_EFFORT, GUARDED_RUN_FUEL = 2, 4_000_000  # The way past a check may be a very large operand.
REDRAWS = 3  # Of each argument alone, in each input that is kept.
MAX_IDLE_VARIATIONS = 400  # In a row, with no new branch. A small function gets there at once.
MAX_PRECEDENTS = 48  # The latest. Each is run once for every function.
PLAINER_WORK = 4  # For a plainer difference, when there is one already.
PLAINER_SHARE = 0.35  # In its place, when so many functions wait that each has less time.
ONE_RUN_WORK = 2  # Of exhaustion. Only the choices of ARBITRARY can make it longer.
MIN_UNREAD_LENGTH = 100_000  # Characters of one function. No person writes so many.
MAX_DECODING_ENTRIES = 2  # The largest entry points have every decoder under them.
MAX_FORM_CALLS = 100_000  # With known arguments. More come from a recursion.
HARMLESSNESS_SHARE = 0.25  # A mutant that is not shown to be harmless is still tried.
SURVEY_WORK = 4  # A claim that takes more to encode is about most of the program.
LIKELIEST_SUSPECTS = 12  # If none of them notices a mutant, it may well be harmless.
FIRST_GLANCES_SECONDS, GLANCE_SHARE = 6, 0.3  # Most are noticed by then, and by a quick one.
BORROWED_REMOTENESS = 4  # Both sides of the claim then change alike, unless the change fails.
UNSURVEYED_REMOTENESS = 8  # A claim about so much code seldom turns on any one statement.
MUTANT_TURNS = 6  # The time-outs that a trial can spend on one property, with its lemmas.
MAX_KEPT_RUNS = 96  # Replaying more costs as much as a short search.
CROSS_CHECK_SHARE, FIRST_OPINION_EFFORT = 0.25, 2.0  # An unconfirmed proof still stands.

# Workers and the cache.
GRACE_SECONDS = 30.0  # For telling a counterexample, after the time-out.
WALL_TIME_FACTOR = 2  # A worker that has had under half a core for so long is blocked.
NEAR_MEMORY_LIMIT = 0.5  # A table that doubles is refused once it has this share of --memory.
QUEUED_PER_WORKER = 4  # Waiting costs time for each job that is queued.
TESTS_PER_WORKER = 4000  # A worker keeps all that it has compiled, and a new one starts again.
MIN_REPETITIVE_LENGTH = 2000  # Characters of a procedure. A shorter one has little to repeat.
MIN_REMEMBERED_WORK = 64  # Statements that a loop runs. Fewer cost less than comparing states.
REMEMBERED_RUNS = 3  # Of a reset: from the declared state, from the reset one, and the latest.
TEST_RETRY_SECONDS = 0.005  # A late test is interrupted once it is in ASL, to see where.
TEST_GRACE_SECONDS = 2.0  # One long Python operation cannot be, so its worker is killed.
MAX_CACHE_BYTES, MAX_STORED_SURVEYS = 512 << 20, 50_000  # Room for ten large specifications.
