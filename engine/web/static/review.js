export function setUpReview() {}
