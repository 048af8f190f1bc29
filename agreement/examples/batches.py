"""The example batches. Every text, annotator and label here is synthetic."""

from agreement.examples.generator import Example, Kind

_MODERATION = (
    Kind(
        84,
        {"allow": 0.99, "spam": 0.004, "harassment": 0.006},
        (
            "{Thanks|Cheers|Thank you} for the {write-up|photos|recipe|tip}, {it worked first time|saving this}.",
            "Does anyone know if the {library|pool|market|clinic} is open {on Sunday|late today|over the holiday}?",
            "I {tried|repeated} this {last week|twice|yesterday} and got {the same|a different|a better} result.",
            "I disagree about the {ending|referee|price|new timetable}, but {you make a fair point|I see why}.",
        ),
    ),
    Kind(
        4,
        {"spam": 0.9, "allow": 0.1},
        (
            "{Earn|Make} {500|900|2000} a {day|week} from home!!! {Message me|Link in my profile}",
            "Cheap {followers|watches|essays}, {today only|no questions asked}, DM for the {price list|code}",
        ),
    ),
    Kind(
        1,
        {"harassment": 0.9, "allow": 0.1},
        ("Nobody wants you here. {Leave|Delete your account} or I will {make you|keep this up every day}.",),
    ),
    Kind(
        11,
        {"allow": 0.62, "harassment": 0.38},
        (
            "{Wow|Oh good}, another {brilliant|genius} take from you. {Never change|Keep them coming}.",
            "Did you even read the {article|thread|rules}, or is that {too much to ask|beyond you}?",
            "{Typical|Classic}. People like you always {show up|have an opinion} {late|when it suits them}.",
        ),
    ),
)

_TICKETS = (
    Kind(
        16,
        {"billing": 0.94, "refund": 0.04, "account": 0.02},
        (
            "Please send the invoice for {March|last quarter|our renewal} with our {tax number|new address} on it.",
            "My card {expired|was replaced}. Where do I {update it|add another} before the next payment?",
        ),
    ),
    Kind(
        12,
        {"refund": 0.94, "billing": 0.04, "delivery": 0.02},
        ("I returned the {lamp|jacket|headphones|kettle} {last week|ten days ago}. When do I get my money back?",),
    ),
    Kind(
        16,
        {"billing": 0.5, "refund": 0.5},
        (
            "I was charged twice {this month|for one order|on Friday}. {Please put it right.|Can you sort this out?}",
            "I cancelled in {January|May|the trial} but {you billed me again|the payment still went through}.",
        ),
    ),
    Kind(
        22,
        {"delivery": 0.97, "refund": 0.02, "technical": 0.01},
        (
            "Tracking has said {'in transit'|'label created'} for {four|six|nine} days. Where is my {parcel|order}?",
            "Can the courier {leave it with a neighbour|come after five|bring it to my office} instead?",
        ),
    ),
    Kind(
        16,
        {"account": 0.95, "technical": 0.04, "billing": 0.01},
        ("How do I {change my email address|add a colleague|close my account|turn on two-step sign-in}?",),
    ),
    Kind(
        18,
        {"technical": 0.96, "account": 0.04},
        ("The {app|site} {crashes|freezes|goes blank} when I {open my basket|upload a photo|search}.",),
    ),
)

_MISREAD = Kind(
    8,
    {"delivery": 0.92, "refund": 0.08},
    ("My {parcel|order} never came, and I no longer want it. {Pay me back|Return the payment}, please.",),
    gold="refund",
)

_THING = "{blender|backpack|desk lamp|keyboard|tent|coffee grinder}"
_PRAISE = (f"This {_THING} is {{excellent|a joy to use|better than I hoped}}. {{Would buy again|No regrets}}.",)
_LIKING = (f"Good {_THING} for the money, though the {{manual is poor|colour is off|box was dented}}.",)
_SHRUG = (f"The {_THING} {{does the job|is what it says|is all right}}. {{Nothing special|Too early to say more}}.",)
_DISLIKE = (f"I wanted to like this {_THING}, but it {{feels flimsy|is awkward to use|is overpriced}}.",)
_ANGER = (f"The {_THING} broke {{on day one|within a week|at once}}. {{Avoid|A waste of money|Never again}}.",)

_SENTIMENT = (
    Kind(42, {"positive": 0.95, "neutral": 0.05}, _PRAISE + _LIKING),
    Kind(20, {"neutral": 0.86, "positive": 0.08, "negative": 0.06}, _SHRUG),
    Kind(38, {"negative": 0.95, "neutral": 0.05}, _DISLIKE + _ANGER),
)

_STARS = (
    Kind(14, {"1": 0.85, "2": 0.15}, _ANGER),
    Kind(16, {"1": 0.2, "2": 0.6, "3": 0.2}, _DISLIKE),
    Kind(20, {"2": 0.25, "3": 0.45, "4": 0.3}, _SHRUG),
    Kind(24, {"3": 0.2, "4": 0.65, "5": 0.15}, _LIKING),
    Kind(26, {"4": 0.12, "5": 0.88}, _PRAISE),
)

EXAMPLES = (
    Example(
        file_name="synthetic-tickets.csv",
        title="Support tickets",
        hint="Five annotators and a good total. Which two topics blur?",
        kinds=_TICKETS,
        items=500,
        annotators=5,
        ratings_per_item=3,
        metadata={"channel": ("email", "chat", "phone"), "plan": ("free", "business")},
    ),
    Example(
        file_name="synthetic-moderation.csv",
        title="Content moderation",
        hint="Two annotators agree nine times in ten. Is that good?",
        kinds=_MODERATION,
        items=800,
        annotators=2,
        ratings_per_item=2,
        metadata={"forum": ("cooking", "local news", "sport")},
    ),
    Example(
        file_name="synthetic-sentiment.csv",
        title="Review sentiment",
        hint="An easy task scores badly. Is the guideline at fault?",
        kinds=_SENTIMENT,
        items=300,
        annotators=6,
        ratings_per_item=4,
        habits={
            3: {"positive": "negative", "negative": "positive"},
            6: {"negative": "positive", "neutral": "positive"},
        },
    ),
    Example(
        file_name="synthetic-stars.csv",
        title="Star ratings",
        hint="An ordered scale, where near misses earn credit. Which rating is shakiest?",
        kinds=_STARS,
        items=400,
        annotators=3,
        ratings_per_item=3,
        order=("1", "2", "3", "4", "5"),
    ),
    Example(
        file_name="synthetic-week.csv",
        title="A team's week",
        hint="Twelve annotators, a fifth double-labelled, some gold. Who needs help?",
        kinds=(*_TICKETS[:2], *_TICKETS[3:], _MISREAD),
        items=2400,
        annotators=12,
        ratings_per_item=2,
        metadata={"channel": ("email", "chat", "phone")},
        overlap=0.2,
        days=5,
        guessing={7: 0.55},
    ),
)

MODEL_JUDGES = Example(
    file_name="synthetic-judges.csv",
    title="A model judge",
    hint="Four people and two models rate the same reviews. Can either model stand in?",
    kinds=_SENTIMENT,
    items=300,
    annotators=4,
    ratings_per_item=4,
    models={"large_model": 0.04, "small_model": 0.4},
)
